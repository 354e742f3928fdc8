//! The causes of import errors, for programs that act on them. An error's message has the particulars.

/// How a file breaks its format's rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum InvalidKind {
    /// The file has no content, or no vertices, or an image has no pixels.
    Empty,
    /// The file is a Git LFS pointer, not the content that it stands for.
    LfsPointer,
    /// The file, a buffer or a statement ends too soon.
    Truncated,
    /// A glTF document is not well-formed JSON.
    #[non_exhaustive]
    Json {
        /// The line of the mistake, from 1.
        line: usize,
        /// The column of the mistake, from 1.
        column: usize,
    },
    /// Other text is not what the format has in that place, such as a number with a decimal comma.
    Syntax,
    /// A glTF document lacks something that is required, or has a value that its schema does not allow.
    Schema,
    /// A number is infinite or not a number.
    NotFinite,
    /// An index, a byte range, a stride or another number is outside its range.
    OutOfRange,
    /// Two counts or types that must agree do not.
    Mismatch,
    /// A node has two parents, or is its own ancestor.
    NotATree,
    /// The name of a side file cannot be that of any file.
    FileName,
    /// The decoder of an image, of compressed geometry or of base64 refused its data, or a checksum does not match.
    Undecodable,
}

/// What a file needs that the importer does not have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum UnsupportedKind {
    /// The file is not glTF, GLB, FBX, OBJ, BVH, a prepared model or a wardrobe.
    Format,
    /// The file is glTF of another version than 2, or a prepared model of a later version.
    Version,
    /// The file requires a glTF extension that is not implemented.
    Extension,
    /// The file needs this cargo feature of throng, which the build lacks.
    CargoFeature(&'static str),
    /// An image is of a format or a layout that is not read.
    ImageFormat,
    /// A side file is named by a URL, and none is followed.
    Url,
}
