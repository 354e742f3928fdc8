//! Adds a description's destinations, and gives its crowds their orders.

use std::collections::BTreeMap;

use anyhow::{Result, anyhow, bail, ensure};
use throng::glam::{Quat, Vec3};
use throng::navigation::{Destination, DestinationId, Formation, GroupId, Order, Tour};
use throng::text::quoted;

use super::enlist::group_of;
use crate::desc::{At, CrowdDesc, DestinationDesc, OrderDesc, SceneDesc, find};
use crate::output::grouped;
use crate::stage::Stage;
use crate::stage::timeline::Action;

const HINT: &str =
    "A block without a bottom face counts as a closed room; `run --navigation-mesh` shows where floors end";
const FLEE_M: f32 = 30.0;
const FORMATION_SPACING_M: f32 = 1.2;

type Destinations = BTreeMap<String, DestinationId>;

pub(super) fn add_all(stage: &mut Stage, desc: &SceneDesc) -> Result<()> {
    let mut destinations = Destinations::new();
    for (name, destination) in &desc.destinations {
        destinations.insert(name.clone(), add_destination(stage, destination).at(&["destinations", name])?);
    }
    for (name, group) in stage.roster.groups.clone() {
        add_orders(stage, &name, group, desc, &destinations).at(&["crowds", &name])?;
    }
    Ok(())
}

fn add_destination(stage: &mut Stage, desc: &DestinationDesc) -> Result<DestinationId> {
    let (key, destination) = match (desc.fixed(), &desc.leader, desc.team) {
        (Some(fixed), ..) => (if desc.point.is_some() { "point" } else { "boxes" }, fixed),
        (_, Some(crowd), _) => {
            let first = find(&stage.roster.rows, "crowd", crowd).at(&["leader"])?.first();
            let leader =
                first.ok_or_else(|| anyhow!("the crowd {} starts with nobody", quoted(crowd))).at(&["leader"])?;
            ("leader", Destination::character(*leader))
        }
        (.., team) => ("team", Destination::team(team.unwrap_or_default())),
    };
    let destination = desc.within_m.into_iter().fold(destination, Destination::within);
    match stage.scene.add_destination(if desc.leave { destination.leaving() } else { destination }) {
        Err(error @ (throng::SceneError::Misplaced { .. } | throng::SceneError::NoFloorIn { .. })) => {
            Err(error).at(&[key])
        }
        other => Ok(other?),
    }
}

fn order_of(desc: &OrderDesc, count: usize, destinations: &Destinations) -> Result<Order> {
    let named = |key: &str, name: &str| find(destinations, "destination", name).copied().at(&[key]);
    Ok(match desc {
        OrderDesc { go_to: Some(name), .. } => Order::GoTo(named("go_to", name)?),
        OrderDesc { flee_from: Some(name), .. } => {
            Order::Flee(named("flee_from", name)?, desc.distance_m.unwrap_or(FLEE_M))
        }
        OrderDesc { form_at: Some(name), .. } => {
            let columns = desc.columns.unwrap_or(count.isqrt().max(1) as u32);
            let facing = desc.facing_rad.map_or(Vec3::ZERO, |facing_rad| Quat::from_rotation_y(facing_rad) * Vec3::Z);
            Order::Form(
                named("form_at", name)?,
                Formation::new(columns, desc.spacing_m.unwrap_or(FORMATION_SPACING_M)).facing(facing),
            )
        }
        OrderDesc { face: Some(point), .. } => Order::Face(*point),
        OrderDesc { tour: Some(tour), .. } => {
            let stops = tour.iter().map(|name| named("tour", name)).collect::<Result<Vec<_>>>()?;
            let tour = Tour::new(stops).staying(desc.stay_s.unwrap_or(0.0));
            Order::Tour(if desc.shuffled == Some(true) { tour.shuffled() } else { tour })
        }
        _ => Order::Stand,
    })
}

fn add_orders(
    stage: &mut Stage,
    name: &str,
    group: GroupId,
    scene: &SceneDesc,
    destinations: &Destinations,
) -> Result<()> {
    let crowd: &CrowdDesc = &scene.crowds[name];
    let count = stage.roster.rows[name].len();
    let mut add = |desc: &OrderDesc| -> Result<()> {
        let (order, settings) = (order_of(desc, count, destinations)?, group_of(crowd).pace(desc.pace.unwrap_or(1.0)));
        // It is tried now, so that a mistake shows before its time comes.
        stage.scene.set_group(group, settings)?;
        stage.scene.order(group, order)?;
        if let Some(destination) = &desc.go_to {
            check_reach(stage, name, destination, destinations[destination], scene).at(&["go_to"])?;
        }
        check_tour(stage, name, desc.tour.as_deref().unwrap_or_default(), destinations, scene).at(&["tour"])?;
        stage.timeline.add_after(desc.cue.as_deref(), desc.at_s, Action::Order { group, settings, order });
        Ok(())
    };
    if crowd.go_to.is_some() {
        add(&OrderDesc { go_to: crowd.go_to.clone(), ..OrderDesc::default() })?;
    }
    for (index, desc) in crowd.orders.iter().enumerate() {
        add(desc).at(&["orders", &index.to_string()])?;
    }
    stage.scene.set_group(group, group_of(crowd))?;
    Ok(stage.scene.order(group, Order::Stand)?)
}

/// Everyone has to reach the first stop. If the first member can reach the others too, they are all taken to be joined.
fn check_tour(stage: &Stage, crowd: &str, stops: &[String], all: &Destinations, scene: &SceneDesc) -> Result<()> {
    let start = stage.roster.rows[crowd].first().map(|&first| stage.scene.position(first)).transpose()?;
    for (index, stop) in stops.iter().enumerate() {
        if index == 0 || start.is_none_or(|start| stage.scene.can_reach(start, all[stop]) != Ok(true)) {
            check_reach(stage, crowd, stop, all[stop], scene)?;
        }
    }
    Ok(())
}

/// It is an error if none of a crowd can reach a destination, and a warning if some cannot.
fn check_reach(stage: &Stage, crowd: &str, destination: &str, id: DestinationId, scene: &SceneDesc) -> Result<()> {
    let starts = stage.roster.rows[crowd]
        .iter()
        .map(|&character| stage.scene.position(character))
        .collect::<Result<Vec<_>, _>>()?;
    let desc = &scene.destinations[destination];
    let place = desc.point.or(desc.boxes.first().map(|zone| zone.zone().center)).unwrap_or_default();
    if let Some(zone) = scene.crowds[crowd].source.map(|source| source.zone.zone()) {
        let ends = [Vec3::ZERO, Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z].map(|side| 0.45 * zone.size_m * side);
        let spots =
            ends.map(|end| (zone.center + Quat::from_rotation_y(zone.turn_rad) * end) - 0.5 * zone.size_m * Vec3::Y);
        ensure!(
            !spots.into_iter().all(|spot| stage.scene.can_reach(spot, id) == Ok(false)),
            "the destination {} at {place:.2} is out of reach of the source at {:.2}. {HINT}",
            quoted(destination),
            zone.center
        );
    }
    let cut_off: Vec<_> =
        starts.iter().enumerate().filter(|&(_, &start)| stage.scene.can_reach(start, id) == Ok(false)).collect();
    let Some(&(first, start)) = cut_off.first() else { return Ok(()) };
    let message = format!(
        "the destination {} at {place:.2} is out of reach of {} of the {} in the crowd {}: no floor joins it to number {first}, at \
         {start:.2}. {HINT}",
        quoted(destination),
        grouped(cut_off.len()),
        grouped(starts.len()),
        quoted(crowd),
    );
    if cut_off.len() == starts.len() {
        bail!(message);
    }
    eprintln!("warning: {message}");
    Ok(())
}
