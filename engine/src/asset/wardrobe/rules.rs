//! Turns `requires` and `excludes` into conflicts between pairs of choices, and proves that every seed can meet them.

use std::collections::BTreeMap;

use super::Item;
use super::error::{Place, WardrobeDefect, WardrobeError};
use crate::model::{ChoiceIndex, Slot};

type Result<T> = std::result::Result<T, WardrobeError>;

/// The most pairs of choices that conflict.
const MAX_CONFLICTS: usize = 1 << 16;
/// The most sets of ruled-out choices that the proof follows from one slot to the next.
const MAX_OUTLOOKS: usize = 50_000;

/// A slot as it is described.
pub(super) struct Written<'a> {
    pub place: Place<'a>,
    pub name: &'a str,
    pub items: Vec<(Place<'a>, Item)>,
    pub is_palette: bool,
}

impl<'a> Written<'a> {
    /// The `items` are under `key`.
    pub fn new(place: Place<'a>, name: &'a str, key: &str, items: &[Item]) -> Self {
        let items = place.list(key, items).map(|(place, item)| (place, item.clone())).collect();
        Self { place, name, items, is_palette: false }
    }
}

fn index(slot: usize, choice: usize) -> ChoiceIndex {
    ChoiceIndex { slot: slot as u8, choice: choice as u8 }
}

fn name_of(slots: &[Slot], ChoiceIndex { slot, choice }: ChoiceIndex) -> String {
    let slot = &slots[usize::from(slot)];
    format!("{}.{}", slot.name, slot.choices[usize::from(choice)].name)
}

/// Gives the choices of `slots` their conflicts, and checks those.
pub(super) fn apply(slots: &mut [Slot], written: &[Written]) -> Result<()> {
    let all =
        slots.iter().enumerate().flat_map(|(slot, it)| (0..it.choices.len()).map(move |choice| index(slot, choice)));
    let by_name: BTreeMap<_, _> = all.map(|choice| (name_of(slots, choice), choice)).collect();
    let mut count = 0;
    for (slot, written) in written.iter().enumerate() {
        for (choice, (place, item)) in written.items.iter().enumerate() {
            let find = |(place, name): (Place, &String)| {
                let found = *by_name
                    .get(name)
                    .ok_or_else(|| place.unknown("choice", name, by_name.keys().map(String::as_str)))?;
                place
                    .require(usize::from(found.slot) != slot, || "a rule must name a choice of another slot".into())?;
                Ok(found)
            };
            let required = place.list("requires", &item.requires).map(find).collect::<Result<Vec<_>>>()?;
            let excluded = place.list("excludes", &item.excludes).map(find).collect::<Result<Vec<_>>>()?;
            let conflicts = conflicts_of(slots, required, excluded);
            count += conflicts.len();
            place.at_most("pairs of choices that rule each other out", count, MAX_CONFLICTS)?;
            for other in conflicts {
                slots[slot].choices[choice].conflicts.push(other);
                slots[usize::from(other.slot)].choices[usize::from(other.choice)].conflicts.push(index(slot, choice));
            }
        }
    }
    for choice in slots.iter_mut().flat_map(|slot| &mut slot.choices) {
        choice.conflicts.sort();
        choice.conflicts.dedup();
    }
    check(slots, written)
}

/// To require some choices of a slot is to exclude its others.
fn conflicts_of(slots: &[Slot], mut required: Vec<ChoiceIndex>, mut excluded: Vec<ChoiceIndex>) -> Vec<ChoiceIndex> {
    required.sort();
    for of_slot in required.chunk_by(|a, b| a.slot == b.slot) {
        let slot = usize::from(of_slot[0].slot);
        let all = (0..slots[slot].choices.len()).map(|choice| index(slot, choice));
        excluded.extend(all.filter(|choice| of_slot.binary_search(choice).is_err()));
    }
    excluded
}

fn check(slots: &[Slot], written: &[Written]) -> Result<()> {
    let mut is_reached = explore(slots, written, true)?;
    if is_reached.iter().flatten().any(|is_reached| !is_reached) {
        // A choice may be meant only for those who are given one that has no weight.
        is_reached = explore(slots, written, false)?;
    }
    for (slot, is_reached) in is_reached.iter().enumerate() {
        if let Some(choice) = is_reached.iter().position(|is_reached| !is_reached) {
            return Err(written[slot].items[choice]
                .0
                .error(WardrobeDefect::NeverAllowed(name_of(slots, index(slot, choice)))));
        }
    }
    Ok(())
}

/// The choices of the slots still to come that a look's earlier ones have ruled out, in order. Looks that agree in this have the
/// same future, so only one of them is followed.
type Outlook = Vec<ChoiceIndex>;

/// Follows every look slot by slot, and returns whether any has each choice. With `as_rolled`, it takes only the choices that have
/// a weight, and fails where none is left.
fn explore(slots: &[Slot], written: &[Written], as_rolled: bool) -> Result<Vec<Vec<bool>>> {
    let mut looks: BTreeMap<Outlook, Vec<ChoiceIndex>> = BTreeMap::from([(Vec::new(), Vec::new())]);
    let mut reached = Vec::new();
    for (slot, Slot { name, choices, .. }) in slots.iter().enumerate() {
        let mut is_reached = vec![false; choices.len()];
        let mut next = BTreeMap::new();
        for (outlook, look) in &looks {
            let (here, later) = outlook.split_at(outlook.partition_point(|it| usize::from(it.slot) == slot));
            let is_allowed = |&choice: &usize| {
                (choices[choice].weight > 0 || !as_rolled) && here.binary_search(&index(slot, choice)).is_err()
            };
            let allowed: Vec<_> = (0..choices.len()).filter(is_allowed).collect();
            if allowed.is_empty() && as_rolled {
                let is_cause = |made: &&ChoiceIndex| choices.iter().any(|choice| choice.conflicts.contains(made));
                let after = look.iter().filter(is_cause).map(|&made| name_of(slots, made)).collect();
                return Err(written[slot].place.error(WardrobeDefect::NoChoiceLeft { slot: name.clone(), after }));
            }
            allowed.iter().for_each(|&choice| is_reached[choice] = true);
            let ruled_out = |choice: usize| {
                let conflicts = &choices[choice].conflicts;
                &conflicts[conflicts.partition_point(|it| usize::from(it.slot) < slot)..]
            };
            let distinct: BTreeMap<_, _> =
                allowed.into_iter().rev().map(|choice| (ruled_out(choice), choice)).collect();
            for (ruled_out, choice) in distinct {
                let mut outlook = [later, ruled_out].concat();
                outlook.sort();
                outlook.dedup();
                next.entry(outlook).or_insert_with(|| [look, &[index(slot, choice)][..]].concat());
            }
            written[slot].place.at_most("ways in which its rules combine", next.len(), MAX_OUTLOOKS)?;
        }
        looks = next;
        reached.push(is_reached);
    }
    Ok(reached)
}
