//! What the fuzz targets share.

use throng::import::{Importer, Limits};
use throng::model::ModelBuilder;

/// Divides an input into the model's file and one side file, which answers to every name.
pub const SIDE_FILE_MARK: &[u8] = b"\n--side--\n";

/// Loads `input`, and panics unless the outcome is a model that builds again or a printable error.
pub fn load(input: &[u8]) {
    let mark = input.windows(SIDE_FILE_MARK.len()).position(|window| window == SIDE_FILE_MARK);
    let (file, side_file) = mark.map_or((input, &[][..]), |at| (&input[..at], &input[at + SIDE_FILE_MARK.len()..]));
    // Low, so that the fuzzer's own memory limit catches any allocation that escapes them.
    let mut limits = Limits::default();
    limits.decoded_bytes = 16 << 20;
    let messages = match Importer::new().limits(limits).load_bytes("input", file, |_| Ok(side_file.to_vec())) {
        Ok(model) => {
            let again = ModelBuilder::from(&model).build().expect("a model stays valid");
            assert_eq!(again.warnings(), model.warnings(), "a repair left something to repair");
            model.warnings().to_vec()
        }
        Err(error) => vec![error.to_string()],
    };
    assert!(!messages.iter().any(|message| message.contains(char::is_control)), "{messages:?}");
}
