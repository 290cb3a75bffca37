//! `toolpact init`

mod manifest;
mod origin;
mod package;
mod plan;
mod rust;

use std::path::{Path, PathBuf};

use toolpact_build::__private::handler_stubs;
use toolpact_contract::{Contract, EDITOR_SCHEMA, Source, review};
use toolpact_manifest::snapshots::{ATTRIBUTES, SnapshotFile};

use self::{origin::OriginFlags, package::Package, plan::Plan};
use crate::{
    contract,
    exit::{Failure, Outcome, Verdict},
    files::slashed,
};

const CONTRACT: &str = "tools.yaml";
const STARTER: &str = include_str!("starter/tools.yaml");
const STARTER_IMPL: &str = include_str!("starter/impl.rs.txt");
const HANDLER_MODULE: &str = include_str!("starter/handler.rs.txt");
const SCHEMA_FILE: &str = "tools.schema.json";
const BUILD_CALL: &str = "toolpact_build::compile(\"tools.yaml\");";
const TOOLS_MODULE: &str =
    "//! The types and the `Handler` trait of `tools.yaml`.\n\ntoolpact::include_tools!();\n";
const SNAPSHOT_TEST: &str =
    "//! Holds all that a model reads to `snapshots/`.\n\ntoolpact::snapshot_tools!();\n";

#[derive(clap::Args)]
pub struct Init {
    /// The folder of the crate's Cargo.toml
    #[arg(default_value = ".", value_name = "CRATE")]
    folder: PathBuf,
    #[command(flatten)]
    origin: OriginFlags,
}

impl Init {
    pub fn run(self) -> Outcome {
        let package = Package::at(&self.folder)?;
        let mut plan = Plan::new(&package.folder);
        let path = add_build_call(&package, &mut plan)?;
        let source = add_contract(&package, &path, &mut plan)?;
        let (contract, manifest) =
            contract::load_for_build(&source).ok_or_else(|| Failure::unsound(&source))?;
        add_handler(&package, &source, &contract, &mut plan)?;
        let snapshots = review::pages(&contract).with_providers(&manifest);
        let test = add_snapshots(&package, snapshots, &mut plan);
        manifest::edit(&package, &self.origin, test.as_deref(), &mut plan)?;
        plan.carry_out()?;
        Ok(Verdict::Fine)
    }
}

fn add_contract(package: &Package, path: &str, plan: &mut Plan) -> Result<Source, Failure> {
    if !plan.exists(SCHEMA_FILE) {
        plan.create(SCHEMA_FILE, EDITOR_SCHEMA);
    }
    if path == CONTRACT && !plan.exists(path) {
        if plan.exists("tools.yml") {
            return Err(Failure::new(
                "rename tools.yml to tools.yaml, which every command looks for, and run this again",
            ));
        }
        plan.create(CONTRACT, STARTER);
        return Ok(Source::new(CONTRACT, STARTER));
    }
    let source = contract::read(&package.folder.join(path))?;
    if !source.text().contains("$schema=") && !plan.exists(SCHEMA_FILE) {
        let line = STARTER.lines().next().unwrap_or_default();
        plan.note(format!(
            "for completion in an editor, start {path} with `{line}`"
        ));
    }
    Ok(source)
}

/// Gives the path of the contract that the build script then compiles.
fn add_build_call(package: &Package, plan: &mut Plan) -> Result<String, Failure> {
    let Some(script) = &package.build_script else {
        if plan.exists("build.rs") || package.manifest_says_false("build") {
            return Err(Failure::new(
                "Cargo.toml turns the build script off; remove its `build = false`",
            ));
        }
        plan.create(
            "build.rs",
            format!("//! Generates the tools' Rust.\n\nfn main() {{\n    {BUILD_CALL}\n}}\n"),
        );
        return Ok(CONTRACT.into());
    };
    let text = plan::read(script)?;
    if let Some(contract) = rust::compiled_contract(&text) {
        return Ok(contract);
    }
    let edited = rust::with_first_statement(&text, BUILD_CALL).ok_or_else(|| {
        Failure::new(format!(
            "{} is not Rust with a `fn main`; make it call `{BUILD_CALL}`, and run this again",
            script.display()
        ))
    })?;
    if !text.contains("rerun-if-") {
        plan.note(format!(
            "Cargo now reruns the build script when {CONTRACT} changes, and no longer on every \
             change; print `cargo::rerun-if-changed=PATH` for any other file that it reads"
        ));
    }
    plan.edit(script, &text, edited);
    Ok(CONTRACT.into())
}

fn add_handler(
    package: &Package,
    source: &Source,
    contract: &Contract,
    plan: &mut Plan,
) -> Result<(), Failure> {
    if package.calls_macro("include_tools") {
        return Ok(());
    }
    let root = &package.root;
    let folder = package.root.with_file_name("");
    let text = plan::read(root)?;
    let taken = rust::item_names(&text)
        .map_err(|cause| Failure::new(format!("{} is not Rust: {cause}", root.display())))?;
    let is_free = |name: &str| {
        !taken.iter().any(|taken| taken == name)
            && !plan.exists(folder.join(format!("{name}.rs")))
            && !plan.exists(folder.join(name).join("mod.rs"))
    };
    let tools = free_name("tools", is_free);
    let handler = free_name("tool_handler", is_free);
    let impls = if source.text().lines().eq(STARTER.lines()) {
        STARTER_IMPL.to_owned()
    } else {
        handler_stubs(contract).ok_or_else(|| Failure::unsound(source))?
    };
    plan.create(folder.join(format!("{tools}.rs")), TOOLS_MODULE);
    let module = handler_module(&tools, &impls);
    plan.create(folder.join(format!("{handler}.rs")), module);
    let visibility = if package.is_library { "pub " } else { "" };
    let mut lines = [handler, tools].map(|name| format!("{visibility}mod {name};"));
    lines.sort();
    let edited = rust::with_first_items(&text, &lines.join("\n"))
        .ok_or_else(|| Failure::new(format!("{} has no place for a `mod` line", root.display())))?;
    plan.edit(root, &text, edited);
    Ok(())
}

/// `tools` is the name of the module that holds the generated code.
fn handler_module(tools: &str, impls: &str) -> String {
    let imports = if impls.contains("ToolError") {
        "Invocation, Registry, RegistryError, ToolError"
    } else {
        "Registry, RegistryError"
    };
    let import = match tools {
        "tools" => tools.to_owned(),
        _ => format!("{tools} as tools"),
    };
    HANDLER_MODULE
        .replace("IMPORTS", imports)
        .replace("MODULE", &import)
        .replace("IMPLS", impls)
}

/// Gives the name of the test, if it added one.
fn add_snapshots(
    package: &Package,
    snapshots: Vec<(String, String)>,
    plan: &mut Plan,
) -> Option<String> {
    // Once a crate has the test, a missing snapshot is a change that awaits its review.
    if package.calls_macro("snapshot_tools") {
        return None;
    }
    let name = free_name("tool_snapshots", |name| {
        !plan.exists(format!("tests/{name}.rs")) && !plan.exists(format!("tests/{name}/main.rs"))
    });
    let test = format!("tests/{name}.rs");
    plan.create(&test, SNAPSHOT_TEST);

    let member = package.folder.strip_prefix(&package.workspace);
    let origin = slashed(&member.unwrap_or(Path::new("")).join(test));
    let attributes = format!("snapshots/tools/{}", ATTRIBUTES.0);
    if !plan.exists(&attributes) {
        plan.create(attributes, ATTRIBUTES.1);
    }
    for (name, text) in snapshots {
        let file = format!("snapshots/tools/{name}.snap");
        if !plan.exists(&file) {
            let header = SnapshotFile::header_for(&origin);
            plan.create(file, SnapshotFile { header, text }.contents());
        }
    }
    Some(name)
}

fn free_name(wanted: &str, is_free: impl Fn(&str) -> bool) -> String {
    let mut name = wanted.to_owned();
    while !is_free(&name) {
        name.insert_str(0, "llm_");
    }
    name
}
