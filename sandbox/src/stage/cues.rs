//! The cues of a running scene, each with the actions that wait for it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use winit::keyboard::KeyCode;

use crate::desc::CueDesc;

#[derive(Clone, Deserialize, Serialize)]
struct Cue<A> {
    key: Option<char>,
    /// Each with its delay in seconds.
    actions: Vec<(f32, A)>,
}

#[derive(Clone, Deserialize, Serialize)]
pub struct Cues<A> {
    by_name: BTreeMap<String, Cue<A>>,
    /// Those that will come by themselves, each with its time in seconds, from the latest.
    scheduled: Vec<(f32, String)>,
    /// Those that the user has given since the last frame.
    given: Vec<String>,
}

impl<A> Default for Cues<A> {
    fn default() -> Self {
        Self { by_name: BTreeMap::new(), scheduled: Vec::new(), given: Vec::new() }
    }
}

impl<A: Clone> Cues<A> {
    pub fn new(descs: &BTreeMap<String, CueDesc>) -> Self {
        let mut cues = Self::default();
        for (name, desc) in descs {
            let key = desc.key.map(|key| key.to_ascii_uppercase());
            cues.by_name.insert(name.clone(), Cue { key, actions: Vec::new() });
            cues.scheduled.extend(desc.at_s.iter().map(|&at_s| (at_s, name.clone())));
        }
        cues.scheduled.sort_by(|a, b| b.0.total_cmp(&a.0));
        cues
    }

    /// Has `action` happen `delay_s` after each time that the cue comes.
    pub fn add(&mut self, cue: &str, delay_s: f32, action: A) {
        if let Some(cue) = self.by_name.get_mut(cue) {
            cue.actions.push((delay_s, action));
        }
    }

    /// Each one's name and key.
    pub fn list(&self) -> Vec<(String, Option<char>)> {
        self.by_name.iter().map(|(name, cue)| (name.clone(), cue.key)).collect()
    }

    /// The user gives this cue, and so takes over: none comes by itself from now on.
    pub fn give(&mut self, name: String) {
        self.scheduled.clear();
        self.given.push(name);
    }

    /// Gives every cue that has this key.
    pub fn press(&mut self, key: KeyCode) {
        let pressed = format!("{key:?}");
        for (name, key) in self.list() {
            if key.is_some_and(|key| pressed == format!("Key{key}") || pressed == format!("Digit{key}")) {
                self.give(name);
            }
        }
    }

    /// The actions of the cues that have come by `now_s`, each with its time.
    pub fn take_due(&mut self, now_s: f32) -> Vec<(f32, A)> {
        let mut come = Vec::from_iter(std::iter::from_fn(|| self.scheduled.pop_if(|(at_s, _)| *at_s <= now_s)));
        come.extend(self.given.drain(..).map(|name| (now_s, name)));
        let mut due = Vec::new();
        for (at_s, name) in come {
            let actions = self.by_name.get(&name).into_iter().flat_map(|cue| &cue.actions);
            due.extend(actions.map(|(delay_s, action)| (at_s + delay_s, action.clone())));
        }
        due
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cues_come_by_the_clock_until_a_key_gives_one() {
        let cue = |key, at_s: &[f32]| CueDesc { key: Some(key), at_s: at_s.to_vec() };
        let mut cues = Cues::new(&[("goal".into(), cue('c', &[9.0, 2.0])), ("end".into(), cue('1', &[20.0]))].into());
        cues.add("goal", 0.5, "cheer");
        cues.add("end", 0.0, "leave");
        assert_eq!(cues.take_due(1.0), []);
        cues.press(KeyCode::KeyX);
        assert_eq!(cues.take_due(3.0), [(2.5, "cheer")]);
        cues.press(KeyCode::KeyC);
        assert_eq!(cues.take_due(4.0), [(4.5, "cheer")]);
        assert_eq!(cues.take_due(30.0), []);
        cues.press(KeyCode::Digit1);
        assert_eq!(cues.take_due(31.0), [(31.0, "leave")]);
    }
}
