fn main() {
    println!("cargo::rustc-env=GREETING=from the build script");
}
