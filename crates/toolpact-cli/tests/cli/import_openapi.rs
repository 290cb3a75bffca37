//! `toolpact import` of OpenAPI documents.

use crate::{Project, import, utf16};

const LIBRARY: &str = include_str!("library.openapi.yaml");

#[test]
fn operations_become_tools_and_components_become_types() {
    let imported = import(LIBRARY);
    insta::assert_snapshot!(format!(
        "{}\n{}",
        imported.changes.join("\n"),
        imported.yaml
    ));
    assert!(
        !imported.mcp.to_string().contains("x-path"),
        "{}",
        imported.mcp
    );
    assert_eq!(
        import(utf16(&LIBRARY.replace('\n', "\r\n"))).yaml,
        imported.yaml
    );
}

#[test]
fn a_tag_picks_operations_and_the_types_that_they_use() {
    let project = Project::with("api.yaml", LIBRARY);
    let out = project.run("import api.yaml --tag shelves").exits(0).out;
    assert!(
        out.contains("name: get_shelves") && !out.contains("Book"),
        "{out}"
    );
    let err = project.run("import api.yaml --tag films").exits(2).err;
    assert!(err.contains("\"Books\""), "{err}");
}

#[test]
fn a_discriminator_chooses_the_variant_and_no_read_only_member_is_required() {
    let api = "
openapi: 3.1.0
paths:
  /pets:
    post:
      requestBody:
        content:
          application/json:
            schema:
              oneOf: [$ref: '#/components/schemas/Cat', $ref: '#/components/schemas/Dog']
              discriminator: {propertyName: kind, mapping: {cat: '#/components/schemas/Cat'}}
components:
  schemas:
    Pet: {type: object, required: [id, kind], properties: {id: {type: integer, readOnly: true}, kind: {type: string}}}
    Cat: {allOf: [$ref: '#/components/schemas/Pet', properties: {lives: {type: integer}}]}
    Dog: {allOf: [$ref: '#/components/schemas/Pet', properties: {barks: {type: boolean}}]}
";
    let bodies = [
        r#"{"kind": "cat"}"#,
        r#"{"kind": "Dog", "barks": true}"#,
        r#"{"kind": "cat", "barks": true}"#,
    ];
    let log =
        bodies.map(|body| format!(r#"{{"tool": "post_pets", "arguments": {{"body": {body}}}}}"#));
    let project = Project::with("tools.yaml", import(api).yaml).and("log", log.join("\n"));
    let out = project.run("validate --calls log").out;
    assert!(
        out.starts_with("log:3: refused") && out.contains("2 accepted"),
        "{out}"
    );
}

#[test]
fn characters_that_only_look_like_ascii_are_named() {
    let api =
        |id: &str| format!("openapi: 3.1.0\npaths:\n  /pets:\n    get:\n      operationId: {id}\n");
    for (id, name) in [("ｌｉｓｔ", "get_pets"), ("größe", "gr_e")] {
        let imported = import(api(id));
        assert!(
            imported.yaml.contains(&format!("name: {name}\n")),
            "{}",
            imported.yaml
        );
        assert!(
            imported.changes.iter().any(|change| change.contains(id)),
            "{:?}",
            imported.changes
        );
    }
    let pasted = Project::with("api.yaml", api("list").replace(": ", ":\u{a0}"));
    let err = pasted.run("import api.yaml").exits(2).err;
    assert!(err.contains("no-break spaces"), "{err}");
}

#[test]
fn other_versions_are_refused() {
    for (text, reason) in [
        ("swagger: '2.0'", "Swagger 2.0"),
        ("openapi: 4.0.0", "only 3.0 to 3.2"),
        ("openapi: 3.1", "no operation"),
    ] {
        let err = Project::with("api.yaml", text)
            .run("import api.yaml")
            .exits(2)
            .err;
        assert!(err.contains(reason), "{err}");
    }
}

#[test]
fn a_document_that_is_too_large_is_refused_and_loses_no_schema() {
    // Each type holds the one before it twice, so the last alone passes a limit when written out.
    let mut api = format!(
        "
openapi: 3.1.0
paths:
  /a: {{post: {{requestBody: {{content: {{application/json: {{schema: {{$ref: '#/T10'}}}}}}}}}}}}
T0: {{type: string, description: {}}}
",
        "x".repeat(40_000)
    );
    for level in 1..=10 {
        let inner = format!("{{$ref: '#/T{}'}}", level - 1);
        api += &format!("T{level}: {{type: object, properties: {{a: {inner}, b: {inner}}}}}\n");
    }
    let run = Project::with("api.yaml", api)
        .run("import api.yaml")
        .exits(2);
    assert!(
        run.err.contains("64 MiB of text") && run.err.contains("--tag"),
        "{}",
        run.err
    );
    assert_eq!(run.out, "");
}
