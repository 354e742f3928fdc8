//! Outfits, and the tables of wardrobes. Both are blocks of words in one buffer. `embed/throng_vertex.glsl` reads them too.
//!
//! Parts and materials count from 1 here. Number 0 stands for none, and is never hidden or tinted.

super::define::shared! {
    constants {
        /// The word of an outfit that says where its colour table is, or [`NONE`](super::NONE). The table's word 0 says
        /// where its wardrobe's tables are, and word `n` is for material `n`: a tint, packed like
        /// [`CharacterLook::tint`](super::CharacterLook::tint) but with 512 for 1, or see [`COLOR_FROM_PALETTE`].
        OUTFIT_COLORS: u32 = 0;
        /// The word of an outfit that has the `OUTFIT_` fields below.
        OUTFIT_STATE: u32 = 1;
        /// From this word, an outfit has a bit for each part, which is set if it is hidden. With a wardrobe, its seed
        /// follows, and then a field of bits for each slot: 0 until a choice has been made, and then that choice from 1.
        OUTFIT_HIDDEN_PARTS: u32 = 2;
        /// The most builds that a wardrobe has. The lowest bits of an outfit's state are the index of its build.
        MAX_BUILDS: u32 = 64;
        /// In an outfit's state, from this bit: the length of its legs, in 12 bits. It is 0 without a build.
        OUTFIT_STRIDE_SHIFT: u32 = 8;
        /// In an outfit's state, from this bit: the width of its build, in 11 bits.
        OUTFIT_WIDTH_SHIFT: u32 = 20;
        /// The value of those two fields for the model's own size.
        OUTFIT_SIZE_ONE: f32 = 512.0;
        /// In an outfit's state: some part is hidden, so the character is drawn with the per-part LODs.
        OUTFIT_HIDES: u32 = 1 << 31;
        /// In a word of a colour table: the tint is the one that the outfit has chosen from a palette. The low
        /// [`FIELD_BITS`] are the choice's field, and the others say where the palette is in the wardrobe's tables.
        COLOR_FROM_PALETTE: u32 = 1 << 31;
        /// A field of an outfit is described in this many bits: its width less 1 in the lowest 3, and above them the
        /// number of its first bit. No field crosses from one word to the next.
        FIELD_BITS: u32 = 14;
        /// The word of a wardrobe's tables that has its number of slots. Offsets in those tables count from their start.
        WARDROBE_SLOT_COUNT: u32 = 0;
        /// The word that has the number of words in a set of parts.
        WARDROBE_PART_WORDS: u32 = 1;
        /// From this word: the set of the parts that are worn only by choice, and then [`SLOT_WORDS`] for each slot.
        WARDROBE_OPTIONAL_PARTS: u32 = 2;
        /// A slot is its field, its number of choices, and where the first of them is.
        SLOT_WORDS: u32 = 3;
        /// The word of a choice that has its weight.
        CHOICE_WEIGHT: u32 = 0;
        /// The word of a choice that has the bits which it sets in an outfit's state.
        CHOICE_STATE: u32 = 1;
        /// This word of a choice and the next say where its conflicts start and end. Each is another slot's field, and
        /// above that one of its choices from 1.
        CHOICE_CONFLICTS: u32 = 2;
        /// From this word of a choice: the set of the parts that it wears, and then of those that it hides.
        CHOICE_PARTS: u32 = 4;
    }
}
