//! States and transitions as they are written.

use serde::Deserialize;

use crate::animation::curve::Easing;

/// What a layer plays for a while: a clip, a blend of clips, or nothing.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[must_use]
pub struct State {
    pub(super) name: String,
    pub(super) clip: Option<String>,
    pub(super) x: Option<String>,
    pub(super) y: Option<String>,
    pub(super) clips: Vec<BlendClip>,
    pub(super) looping: bool,
    pub(super) speed: f32,
    pub(super) speed_parameter: Option<String>,
    pub(super) pace: Option<String>,
    pub(super) ground_speeds: Vec<f32>,
    pub(super) weight: f32,
    pub(super) alternatives: Vec<Alternative>,
}

/// What some characters play in place of a state's own clip or blend. Each one's [seed](crate::Scene::seed) decides, by weight.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[must_use]
pub struct Alternative {
    clip: Option<String>,
    clips: Vec<BlendClip>,
    speed: Option<f32>,
    ground_speeds: Vec<f32>,
    pub(super) weight: f32,
}

impl Default for Alternative {
    fn default() -> Self {
        Self { clip: None, clips: Vec::new(), speed: None, ground_speeds: Vec::new(), weight: 1.0 }
    }
}

impl Alternative {
    /// One clip, with a weight of 1.
    pub fn clip(clip: impl Into<String>) -> Self {
        Self { clip: Some(clip.into()), ..Self::default() }
    }

    /// A blend over the parameter of a [one-dimensional state](State::blend_1d).
    pub fn blend_1d<'a>(clips: impl IntoIterator<Item = (&'a str, f32)>) -> Self {
        Self::blend_2d(clips.into_iter().map(|(clip, x)| (clip, [x, 0.0])))
    }

    /// A blend over the parameters of a [two-dimensional state](State::blend_2d).
    pub fn blend_2d<'a>(clips: impl IntoIterator<Item = (&'a str, [f32; 2])>) -> Self {
        Self { clips: State::blend_2d("", ["", ""], clips).clips, ..Self::default() }
    }

    /// How often it is chosen, against the state's own [weight](State::weight) and those of its other alternatives.
    pub fn weight(self, weight: f32) -> Self {
        Self { weight, ..self }
    }

    /// In place of the state's [speed](State::speed).
    pub fn speed(self, speed: f32) -> Self {
        Self { speed: Some(speed), ..self }
    }

    /// As [`State::ground_speeds`], for its own clips.
    pub fn ground_speeds(self, speeds: impl IntoIterator<Item = f32>) -> Self {
        Self { ground_speeds: speeds.into_iter().collect(), ..self }
    }

    /// The state as those play it who have this alternative.
    pub(super) fn applied_to(&self, state: &State) -> State {
        let Self { clip, clips, speed, ground_speeds, weight } = self.clone();
        let [x, y] = [&state.x, &state.y].map(|axis| axis.clone().filter(|_| !clips.is_empty()));
        State { clip, clips, x, y, speed: speed.unwrap_or(state.speed), ground_speeds, weight, ..state.clone() }
    }
}

/// A clip in a blend.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct BlendClip {
    pub clip: String,
    pub x: f32,
    #[serde(default)]
    pub y: f32,
    pub phase: Option<f32>,
}

impl Default for State {
    fn default() -> Self {
        Self {
            name: String::new(),
            clip: None,
            x: None,
            y: None,
            clips: Vec::new(),
            looping: true,
            speed: 1.0,
            speed_parameter: None,
            pace: None,
            ground_speeds: Vec::new(),
            weight: 1.0,
            alternatives: Vec::new(),
        }
    }
}

impl State {
    /// Lets the layers below show; in the first layer, the rest pose. Its cycle lasts a second.
    pub fn empty(name: impl Into<String>) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    /// Loops one clip.
    pub fn clip(name: impl Into<String>, clip: impl Into<String>) -> Self {
        Self { clip: Some(clip.into()), ..Self::empty(name) }
    }

    /// Blends the two clips on either side of a parameter's value. They share one phase, and each starts where its feet
    /// agree with the others'.
    pub fn blend_1d<'a>(
        name: impl Into<String>,
        x: impl Into<String>,
        clips: impl IntoIterator<Item = (&'a str, f32)>,
    ) -> Self {
        let clips = clips.into_iter().map(|(clip, x)| BlendClip { clip: clip.to_owned(), x, y: 0.0, phase: None });
        Self { x: Some(x.into()), clips: clips.collect(), ..Self::empty(name) }
    }

    /// Like [`blend_1d`](Self::blend_1d), for the three clips around the point that two parameters give.
    pub fn blend_2d<'a>(
        name: impl Into<String>,
        [x, y]: [&str; 2],
        clips: impl IntoIterator<Item = (&'a str, [f32; 2])>,
    ) -> Self {
        let clips = clips.into_iter().map(|(clip, [x, y])| BlendClip { clip: clip.to_owned(), x, y, phase: None });
        Self { x: Some(x.to_owned()), y: Some(y.to_owned()), clips: clips.collect(), ..Self::empty(name) }
    }

    /// Says at which phases, from 0 to 1, the clips of a looping blend start, in their order.
    pub fn phases(mut self, phases: impl IntoIterator<Item = f32>) -> Self {
        self.clips.iter_mut().zip(phases).for_each(|(clip, phase)| clip.phase = Some(phase));
        self
    }

    /// Adds something that some characters play instead. It has the state's name, transitions and pace.
    pub fn or(mut self, alternative: Alternative) -> Self {
        self.alternatives.push(alternative);
        self
    }

    /// How often its own clip or blend is chosen, against its [alternatives](Self::or). The default is 1.
    pub fn weight(self, weight: f32) -> Self {
        Self { weight, ..self }
    }

    /// Holds its last pose instead of looping.
    pub fn once(self) -> Self {
        Self { looping: false, ..self }
    }

    /// Plays this many times as fast. A negative speed plays backwards.
    pub fn speed(self, speed: f32) -> Self {
        Self { speed, ..self }
    }

    /// Multiplies its speed by a parameter. A negative value counts as 0.
    pub fn speed_by(self, parameter: impl Into<String>) -> Self {
        Self { speed_parameter: Some(parameter.into()), ..self }
    }

    /// Sets its speed so that its strides cover as many model units a second as a parameter says, and feet do not slide.
    pub fn paced_by(self, parameter: impl Into<String>) -> Self {
        Self { pace: Some(parameter.into()), ..self }
    }

    /// Says how fast each of its clips covers ground, for clips that [`Model::ground_speed`](crate::Model::ground_speed)
    /// measures wrongly.
    pub fn ground_speeds(self, speeds: impl IntoIterator<Item = f32>) -> Self {
        Self { ground_speeds: speeds.into_iter().collect(), ..self }
    }
}

/// A change from one state to another. It is taken at the first tick at which all its conditions hold.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[must_use]
pub struct Transition {
    pub(super) from: Option<String>,
    pub(super) to: String,
    #[serde(deserialize_with = "super::deserialize::one_or_many")]
    pub(super) when: Vec<String>,
    pub(super) exit: Option<f32>,
    pub(super) fade_s: f32,
    #[serde(deserialize_with = "super::deserialize::easing")]
    pub(super) easing: Easing,
    pub(super) keep_phase: bool,
    pub(super) interruptible: bool,
}

impl Default for Transition {
    fn default() -> Self {
        Self {
            from: None,
            to: String::new(),
            when: Vec::new(),
            exit: None,
            fade_s: 0.2,
            easing: Easing::QuadInOut,
            keep_phase: false,
            interruptible: true,
        }
    }
}

impl Transition {
    /// A transition between two states, with a fade of 0.2 s that eases in and out.
    pub fn new(from: impl Into<String>, to: impl Into<String>) -> Self {
        Self { from: Some(from.into()), ..Self::from_any(to) }
    }

    /// Like [`new`](Self::new), from every other state of the layer.
    pub fn from_any(to: impl Into<String>) -> Self {
        Self { to: to.into(), ..Self::default() }
    }

    /// Adds a condition: a bool or a trigger by its name, `!` before a bool, or a float compared with a number by `<`,
    /// `<=`, `>`, `>=` or `==`.
    pub fn when(mut self, condition: impl Into<String>) -> Self {
        self.when.push(condition.into());
        self
    }

    /// Waits for a phase from 0 to 1: each time that a looping state passes it, or once another has reached it.
    pub fn at_exit(self, phase: f32) -> Self {
        Self { exit: Some(phase), ..self }
    }

    /// Cross-fades for this long.
    pub fn fade(self, fade_s: f32, easing: Easing) -> Self {
        Self { fade_s, easing, ..self }
    }

    /// Starts the new state at the old one's phase, and not at 0.
    pub fn keeping_phase(self) -> Self {
        Self { keep_phase: true, ..self }
    }

    /// Makes other transitions wait for the end of its fade.
    pub fn uninterruptible(self) -> Self {
        Self { interruptible: false, ..self }
    }
}
