//! Names the shared library, so that a program that links it does not record where it was built.

fn main() {
    let flag = match std::env::var("CARGO_CFG_TARGET_OS").as_deref() {
        Ok("linux" | "android") => "-Wl,-soname,libwayfare_ffi.so",
        Ok("macos") => "-Wl,-install_name,@rpath/libwayfare_ffi.dylib",
        _ => return,
    };
    println!("cargo::rustc-link-arg-cdylib={flag}");
}
