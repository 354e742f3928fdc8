//! Parses a joint's name into the part of the body and the side that it stands for.

use std::collections::{BTreeMap, BTreeSet};

use super::Side;
use crate::model::name_tokens;

/// A part of the body as rigs name it. Some words mean different bones in different rigs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Word {
    /// The pelvis or, with a side, a thigh.
    Hip,
    Spine,
    Neck,
    Head,
    Collar,
    /// A collarbone or an upper arm.
    Shoulder,
    UpperArm,
    /// Any part of an arm.
    Arm,
    LowerArm,
    Hand,
    /// From 0 for the thumb to 4.
    Finger(u8),
    UpperLeg,
    /// Any part of a leg.
    Leg,
    LowerLeg,
    Foot,
    Toes,
}

const WORDS: &[(Word, &[&str])] = &[
    (Word::Hip, &["hip", "hips", "pelvis"]),
    (Word::Spine, &["spine", "chest", "torso"]),
    (Word::Neck, &["neck"]),
    (Word::Head, &["head"]),
    (Word::Collar, &["collar", "clavicle", "collarbone"]),
    (Word::Shoulder, &["shoulder", "shldr"]),
    (Word::UpperArm, &["upperarm", "uparm", "armupper", "humerus"]),
    (Word::Arm, &["arm"]),
    (Word::LowerArm, &["lowerarm", "lowarm", "armlower", "forearm", "elbow", "radius"]),
    (Word::Hand, &["hand", "wrist"]),
    (Word::Finger(0), &["thumb", "thumbmetacarpal", "handthumb"]),
    (Word::Finger(1), &["index", "indexfinger", "handindex"]),
    (Word::Finger(2), &["middle", "middlefinger", "handmiddle", "mid", "fingers"]),
    (Word::Finger(3), &["ring", "ringfinger", "handring"]),
    (Word::Finger(4), &["little", "littlefinger", "pinky", "pinkyfinger", "handpinky"]),
    (Word::UpperLeg, &["upperleg", "upleg", "legupper", "thigh", "femur"]),
    (Word::Leg, &["leg"]),
    (Word::LowerLeg, &["lowerleg", "lowleg", "leglower", "shin", "calf", "knee", "tibia"]),
    (Word::Foot, &["foot", "ankle"]),
    (Word::Toes, &["toe", "toes", "toebase", "ball"]),
];

/// The trunk, the arms and the legs.
const BODY_REGIONS: [&[Word]; 3] = [
    &[Word::Hip, Word::Spine],
    &[Word::UpperArm, Word::Arm, Word::LowerArm],
    &[Word::UpperLeg, Word::Leg, Word::LowerLeg],
];

/// Tokens that say nothing about which bone a joint is.
const FILLERS: &[&str] = &["joint", "jnt", "bone", "bind", "def", "bend", "proximal"];
const TWISTS: &[&str] = &["twist", "roll"];
/// Tokens that mark an animator's controls, which are not parts of the body.
const CONTROLS: &[&str] = &["ik", "fk", "mch", "ctrl", "ctl", "control", "pole", "target", "tweak"];

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Name {
    /// `None` for a twist joint, a control, and anything unknown.
    pub word: Option<Word>,
    pub side: Option<Side>,
    /// Whether it is a twist joint, which spreads a limb's roll.
    pub twists: bool,
    /// Whether it has `DEF`, Rigify's mark for the joints that move the skin.
    pub deforms: bool,
}

impl Name {
    /// The word is the longest known ending, so prefixes do not count. Nor do case, separators and numbers.
    pub fn parse(text: &str) -> Self {
        Self::of_tokens(name_tokens(text))
    }

    /// Parses a skeleton's names without the suffixes that are on joints all over its body, as in `Hips_Armature`. A suffix
    /// that only a few have, such as `_end` or `_pivot`, marks joints that are not bones, and stays.
    pub fn parse_without_suffixes<'a>(texts: impl Iterator<Item = &'a str>) -> Vec<Self> {
        const MAX_SUFFIX_TOKENS: usize = 6;
        let names: Vec<_> = texts.map(name_tokens).collect();
        let splits = |tokens: &[String]| tokens.len().saturating_sub(MAX_SUFFIX_TOKENS).max(1)..tokens.len();
        let mut words_before = BTreeMap::<&[String], BTreeSet<Word>>::new();
        for tokens in &names {
            for (stem, suffix) in splits(tokens).map(|at| tokens.split_at(at)) {
                words_before.entry(suffix).or_default().extend(Self::of_tokens(stem.to_vec()).word);
            }
        }
        let is_all_over =
            |words: &BTreeSet<Word>| BODY_REGIONS.iter().all(|any| any.iter().any(|it| words.contains(it)));
        let parse = |tokens: &Vec<String>| {
            let longest = splits(tokens).find(|&at| is_all_over(&words_before[&tokens[at..]]));
            Self::of_tokens(tokens[..longest.unwrap_or(tokens.len())].to_vec())
        };
        names.iter().map(parse).collect()
    }

    fn of_tokens(mut tokens: Vec<String>) -> Self {
        let side = take_side(&mut tokens);
        let has = |marks: &[&str]| tokens.iter().any(|token| marks.contains(&token.as_str()));
        let control = has(CONTROLS);
        // In a name of one case, the mark is the end of a longer token.
        let twists = tokens.iter().any(|token| TWISTS.iter().any(|mark| token.ends_with(mark)));
        let word = if control || twists { None } else { numbered_finger(&tokens).or_else(|| ending(&tokens)) };
        Self { word, side, twists: twists && !control, deforms: has(&["def"]) }
    }
}

/// Removes the side, which is a token, or a letter before a known word as in `lfemur`.
fn take_side(tokens: &mut [String]) -> Option<Side> {
    let side = |text: &str| match text {
        "l" | "left" => Some(Side::Left),
        "r" | "right" => Some(Side::Right),
        _ => None,
    };
    tokens.iter_mut().rev().find_map(|token| {
        let glued = token.split_at_checked(1).filter(|(_, rest)| known(rest).is_some());
        let (mark, rest) = glued.unwrap_or((token, ""));
        let found = side(mark)?;
        *token = rest.to_owned();
        Some(found)
    })
}

fn known(text: &str) -> Option<Word> {
    WORDS.iter().find(|(_, spellings)| spellings.contains(&text)).map(|&(word, _)| word)
}

fn ending(tokens: &[String]) -> Option<Word> {
    let telling = |token: &&str| !FILLERS.contains(token) && token.starts_with(char::is_alphabetic);
    let tokens: Vec<_> = tokens.iter().map(String::as_str).filter(telling).collect();
    // `InHandIndex` lies in the palm, before the finger.
    let in_palm = tokens.windows(2).any(|pair| pair == ["in", "hand"]);
    (0..tokens.len()).filter(|_| !in_palm).find_map(|first| known(&tokens[first..].concat()))
}

/// A Biped's fingers are `Finger0` to `Finger4`, and a second digit counts along the finger.
fn numbered_finger(tokens: &[String]) -> Option<Word> {
    match tokens {
        [.., side, word, number] if side.is_empty() && word == "finger" => {
            number.bytes().next().filter(|digit| (b'0'..=b'4').contains(digit)).map(|digit| Word::Finger(digit - b'0'))
        }
        _ => None,
    }
}
