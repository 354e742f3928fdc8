//! Finds import circles between sibling modules.
//!
//! An import from anywhere inside one module to anywhere inside its sibling counts for those two. A parent and its children
//! may import each other.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use super::resolve::{Import, Target};

/// For each module, the siblings that it imports, each with the first import that shows it.
type Graph<'a> = BTreeMap<&'a [String], BTreeMap<&'a [String], &'a Import>>;

/// A message for each circle, which lists its imports. Every module that is on a circle is in at least one message.
pub fn find(imports: &[Import]) -> Vec<String> {
    let graph = sibling_graph(imports);
    let mut reported = BTreeSet::new();
    let mut messages = Vec::new();
    for &start in graph.keys() {
        if reported.contains(start) {
            continue;
        }
        let Some(circle) = shortest_circle(&graph, start) else { continue };
        let names: Vec<_> = circle.iter().map(|module| module.join("::")).collect();
        let mut message = format!("import circle: {}", names.join(" -> "));
        for [from, to] in circle.array_windows() {
            message += &format!("\n    {}", graph[from][to]);
        }
        messages.push(message);
        reported.extend(circle);
    }
    messages
}

fn sibling_graph(imports: &[Import]) -> Graph<'_> {
    let mut graph = Graph::new();
    for import in imports {
        let Target::Module(to) = &import.target else { continue };
        // The siblings are where the two paths first differ. If they never do, one module is inside the other.
        if let Some(depth) = import.from.iter().zip(to).position(|(from, to)| from != to) {
            graph.entry(&import.from[..=depth]).or_default().entry(&to[..=depth]).or_insert(import);
        }
    }
    graph
}

/// The modules on the shortest way from `start` back to itself, with `start` at both ends, by breadth-first search.
fn shortest_circle<'a>(graph: &Graph<'a>, start: &'a [String]) -> Option<Vec<&'a [String]>> {
    let mut visited = BTreeSet::new();
    let mut ways = VecDeque::from([vec![start]]);
    while let Some(way) = ways.pop_front() {
        let Some(imported) = graph.get(way.last()?) else { continue };
        for &next in imported.keys() {
            let longer = [&way[..], &[next]].concat();
            if next == start {
                return Some(longer);
            }
            if visited.insert(next) {
                ways.push_back(longer);
            }
        }
    }
    None
}
