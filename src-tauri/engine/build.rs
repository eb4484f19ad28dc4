fn main() {
    // `sqlx::migrate!` embeds the folder, and cannot itself ask to be rebuilt when a file is added.
    println!("cargo::rerun-if-changed=migrations");
}
