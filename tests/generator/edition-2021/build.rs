fn main() {
    println!("cargo::rerun-if-changed=../contracts");
    for file in std::fs::read_dir("../contracts").unwrap() {
        let path = file.unwrap().path();
        if path.is_file() {
            toolpact_build::compile(path);
        }
    }
}
