//! What the fuzz targets share.

use throng::import::{Importer, Limits};
use throng::model::ModelBuilder;
use throng::{Model, PreparedModel};

/// Divides an input into the model's file and one side file, which answers to every name.
pub const SIDE_FILE_MARK: &[u8] = b"\n--side--\n";

/// Loads `input`, and panics unless the outcome is a model that builds again or a printable error.
pub fn load(input: &[u8]) {
    load_within(input, Limits::default());
}

/// Loads `input` and prepares it, and panics unless each of its levels is coarser than the one before.
pub fn prepare(input: &[u8]) {
    // A small file can ask for a large model. With these limits, a run that takes long has found a fault.
    let mut limits = Limits::default();
    (limits.vertices, limits.joints, limits.parts, limits.image_side) = (20_000, 1024, 1024, 512);
    let Some(model) = load_within(input, limits) else { return };
    let prepared = PreparedModel::new(&model).expect("a model within these limits can be prepared");
    for [finer, coarser] in prepared.levels().array_windows() {
        let is_coarser = finer.error < coarser.error && finer.triangles > coarser.triangles;
        assert!(is_coarser && coarser.error.is_finite() && coarser.triangles > 0, "{prepared:?}");
    }
}

/// Loads a prepared file, and packs it for the device unless it is refused.
pub fn unpack(input: &[u8]) {
    if let Some(Ok(prepared)) = load_within(input, Limits::default()).map(|model| PreparedModel::new(&model)) {
        assert!(prepared.levels().is_sorted_by(|finer, coarser| finer.error <= coarser.error), "{prepared:?}");
        std::hint::black_box((prepared.memory(), prepared.slow_paths()));
    }
}

fn load_within(input: &[u8], mut limits: Limits) -> Option<Model> {
    let mark = input.windows(SIDE_FILE_MARK.len()).position(|window| window == SIDE_FILE_MARK);
    let (file, side_file) = mark.map_or((input, &[][..]), |at| (&input[..at], &input[at + SIDE_FILE_MARK.len()..]));
    // Low, so that the fuzzer's own memory limit catches any allocation that escapes them.
    limits.decoded_bytes = 16 << 20;
    let loaded = Importer::new().limits(limits).load_bytes("input", file, |_| Ok(side_file.to_vec()));
    let messages = match &loaded {
        Ok(model) => {
            let again = ModelBuilder::from(model).build().expect("a model stays valid");
            assert_eq!(again.warnings(), model.warnings(), "a repair left something to repair");
            model.warnings().to_vec()
        }
        Err(error) => vec![error.to_string()],
    };
    assert!(!messages.iter().any(|message| message.contains(char::is_control)), "{messages:?}");
    loaded.ok()
}
