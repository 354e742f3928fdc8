//! The palette.

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Material {
    Top,
    /// Ribbing and the shoes' uppers: a deeper shade of the top.
    Trim,
    Trousers,
    Skin,
    /// Also the brows and the line of the mouth.
    Hair,
    /// The collar, the soles and the whites of the eyes.
    White,
    /// Irises and lashes.
    Eyes,
}

pub struct Factors {
    pub linear_colour: [f64; 3],
    pub roughness: f64,
    /// The share of a character's tint that is multiplied into the colour.
    pub tint_weight: f64,
}

impl Material {
    pub const ALL: [Material; 7] =
        [Self::Top, Self::Trim, Self::Trousers, Self::Skin, Self::Hair, Self::White, Self::Eyes];

    pub fn factors(self) -> Factors {
        let (linear_colour, roughness, tint_weight) = match self {
            Self::Top => ([0.86, 0.86, 0.86], 0.85, 1.0),
            Self::Trim => ([0.36, 0.36, 0.38], 0.85, 1.0),
            Self::Trousers => ([0.07, 0.11, 0.2], 0.8, 0.45),
            Self::Skin => ([0.72, 0.4, 0.25], 0.6, 0.0),
            Self::Hair => ([0.085, 0.038, 0.018], 0.55, 0.0),
            Self::White => ([0.88, 0.87, 0.84], 0.6, 0.0),
            Self::Eyes => ([0.022, 0.011, 0.008], 0.65, 0.0),
        };
        Factors { linear_colour, roughness, tint_weight }
    }
}
