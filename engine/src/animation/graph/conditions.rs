//! Parses the conditions of transitions and marks. Each becomes a range that a parameter's value must lie in.

use throng_shaders::layout::GraphCondition;

use super::defect::GraphDefect;
use super::error::{Result, ensure, find};
use super::{Graph, Parameter};

/// The next number above `number` that a device which flushes denormals can tell from it.
fn above(number: f32) -> f32 {
    if number.abs() < f32::MIN_POSITIVE { f32::MIN_POSITIVE } else { number.next_up() }
}

pub(super) fn parse(text: &str, parameters: &[Parameter]) -> Result<GraphCondition> {
    let names = parameters.iter().map(|parameter| &parameter.name);
    let is_switch = |parameter: u32| parameters[parameter as usize].kind.is_switch();
    let is_operator = |c| matches!(c, '<' | '>' | '=');
    let text = text.trim();
    // A parameter's own name may contain any of the operators, so each is looked for only if no name explains it.
    let is_name = names.clone().any(|name| text.contains(name.as_str()) && name.contains(['&', '|']));
    ensure(is_name || !(text.contains("&&") || text.contains("||")), GraphDefect::CompoundCondition)?;
    let comparison = text.rfind(is_operator).filter(|_| names.clone().all(|name| name != text.trim_start_matches('!')));
    let Some((before, number)) = comparison.map(|at| text.split_at(at + 1)) else {
        let negated = text.strip_prefix('!').filter(|_| names.clone().all(|name| name != text));
        let parameter = find("parameter", negated.map_or(text, str::trim), names)?;
        ensure(is_switch(parameter), GraphDefect::FloatNotCompared)?;
        let value = f32::from(negated.is_none());
        return Ok(GraphCondition { parameter, low: value, high: value });
    };
    let (name, operator) = before.split_at(before.trim_end_matches(|c| is_operator(c) || c == '!').len());
    let parameter = find("parameter", name.trim(), names)?;
    ensure(!is_switch(parameter), GraphDefect::SwitchCompared)?;
    let parsed = number.trim().parse::<f32>().ok().filter(|number| number.is_finite());
    let number = parsed.ok_or_else(|| GraphDefect::NotANumber(number.trim().to_owned()))?;
    let (low, high) = match operator {
        "<" => (f32::MIN, -above(-number)),
        "<=" => (f32::MIN, number),
        ">" => (above(number), f32::MAX),
        ">=" => (number, f32::MAX),
        "==" => (number, number),
        _ => return Err(GraphDefect::UnknownOperator(operator.to_owned()).into()),
    };
    Ok(GraphCondition { parameter, low, high })
}

/// Checks that `text` would be a condition in a graph that had the parameter which it names.
pub(crate) fn check_condition(text: &str) -> Result<()> {
    let Err(error) = parse(text, &[]) else { return Ok(()) };
    let GraphDefect::UnknownName { name, .. } = error.defect() else { return Err(error) };
    parse(text, &[Parameter::bool(name, false)]).or_else(|_| parse(text, &[Parameter::float(name, 0.0)])).map(drop)
}

impl Graph {
    /// A condition on its parameters.
    pub(crate) fn condition(&self, text: &str) -> Result<GraphCondition> {
        parse(text, &self.0.inputs)
    }

    /// The index of the parameter of this name, which must be a float.
    pub(crate) fn float_index(&self, name: &str) -> Result<u32> {
        let inputs = self.0.inputs.iter();
        find("float", name, inputs.clone().filter(|input| !input.kind.is_switch()).map(|input| &input.name))?;
        find("float", name, inputs.map(|input| &input.name))
    }
}
