fn main() {
    println!("cargo::rerun-if-changed=../contracts");
    for file in std::fs::read_dir("../contracts").unwrap() {
        toolpact_build::compile(file.unwrap().path());
    }
}
