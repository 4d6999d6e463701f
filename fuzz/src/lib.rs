//! What the fuzz targets share. Internal to footfall.

use std::fs;
use std::path::Path;

/// Writes inputs for `target` to start from into its corpus. Call it from the target's `init`,
/// which runs before the corpus is read.
pub fn seed(target: &str, inputs: impl IntoIterator<Item = impl AsRef<[u8]>>) {
    let corpus = Path::new(env!("CARGO_MANIFEST_DIR")).join("corpus").join(target);
    fs::create_dir_all(&corpus).expect("the corpus folder can be made");
    for (index, input) in inputs.into_iter().enumerate() {
        fs::write(corpus.join(format!("seed-{index}")), input).expect("the corpus is writable");
    }
}
