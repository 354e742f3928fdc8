//! The kinds of film that can be written, and what ffmpeg is told for each.

use std::path::Path;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Mp4,
    Mov,
    Mkv,
    Webm,
    Gif,
}

/// The endings of films and pictures that are not written. Nobody who types one wants a folder of that name.
const OTHER_ENDINGS: [&str; 26] = [
    "3gp", "apng", "avi", "avif", "bmp", "exr", "flv", "h264", "h265", "hevc", "jpeg", "jpg", "m2ts", "m4v", "mpeg",
    "mpeg4", "mpg", "mts", "mxf", "ogg", "ogv", "png", "ts", "webp", "wmv", "y4m",
];

/// From sRGB to the limited range and the matrix of BT.709, which players assume of HD video; ffmpeg's default is BT.601.
/// The transfer function stays sRGB's, and is tagged as that, so that a colour-managed player shows the colours of the PNGs.
const TO_YUV: &str = "scale=out_color_matrix=bt709:out_range=tv:flags=bicubic+accurate_rnd+full_chroma_inp,format=yuv420p,\
                      setparams=range=tv:colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1";
/// The same tags again, since older versions of ffmpeg take them from the options and not from the frames.
const YUV_TAGS: &str = "-color_range tv -colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1";
/// Each frame has its own palette, since one for the whole film would keep every frame in memory.
const TO_PALETTE: &str =
    "split[a][b];[a]palettegen=stats_mode=single[palette];[b][palette]paletteuse=new=1:dither=bayer";

impl Format {
    const ALL: [Self; 5] = [Self::Mp4, Self::Mov, Self::Mkv, Self::Webm, Self::Gif];

    /// The format that the path's ending asks for, in any letter case. `None` if it asks for none, as a folder's does not.
    pub fn of(path: &Path) -> Result<Option<Self>, String> {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let Some((_, ending)) = name.rsplit_once('.') else { return Ok(None) };
        if OTHER_ENDINGS.contains(&ending) {
            let known = Self::ALL.map(|format| format!(".{}", format.ending())).join(", ");
            return Err(format!("this writes no .{ending} file; name a film ({known}), or a folder for numbered PNGs"));
        }
        Ok(Self::ALL.into_iter().find(|format| format.ending() == ending))
    }

    pub(super) fn ending(self) -> &'static str {
        match self {
            Self::Mp4 => "mp4",
            Self::Mov => "mov",
            Self::Mkv => "mkv",
            Self::Webm => "webm",
            Self::Gif => "gif",
        }
    }

    /// ffmpeg's name for the encoder.
    pub(super) fn encoder(self) -> &'static str {
        match self {
            Self::Mp4 | Self::Mov | Self::Mkv => "libx264",
            Self::Webm => "libvpx-vp9",
            Self::Gif => "gif",
        }
    }

    /// The size of a film of such pictures. In YUV 4:2:0, each sample of colour covers 2 x 2 pixels.
    pub(super) fn size_for(self, picture: [u32; 2]) -> [u32; 2] {
        if self == Self::Gif { picture } else { picture.map(|side| side.next_multiple_of(2)) }
    }

    /// ffmpeg's options for the output, with spaces between them.
    pub(super) fn options(self) -> String {
        let h264 = format!("-vf {TO_YUV} {YUV_TAGS} -crf 18");
        let rest = match self {
            // With the index at the front, a browser starts to play before it has the whole file.
            Self::Mp4 | Self::Mov => format!("{h264} -movflags +faststart+write_colr -f {}", self.ending()),
            Self::Mkv => format!("{h264} -f matroska"),
            Self::Webm => format!("-vf {TO_YUV} {YUV_TAGS} -crf 24 -b:v 0 -cpu-used 3 -row-mt 1 -f webm"),
            Self::Gif => format!("-filter_complex {TO_PALETTE} -f gif"),
        };
        format!("-c:v {} {rest}", self.encoder())
    }
}
