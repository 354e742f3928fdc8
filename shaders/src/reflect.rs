//! Reads a shader's interface from its SPIR-V, so that the GLSL is the only place that states it.

use rspirv::dr::{self, Instruction, Operand};
use rspirv::spirv::{Decoration, ExecutionMode, Op, StorageClass};

use crate::layout::spec::{self, Specialization};

/// The most storage buffers that any one shader binds. A device must allow as many, and descriptor pools are sized by it.
pub const MOST_STORAGE_BUFFERS: u32 = 20;
/// The most textures that any one shader binds.
pub const MOST_TEXTURES: u32 = 12;
/// The most uniform buffers that any one shader binds.
pub const MOST_UNIFORM_BUFFERS: u32 = 4;

/// What a shader needs from its pipeline.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Interface {
    /// Everything in descriptor set 0.
    pub bindings: Vec<Binding>,
    /// Whether it indexes the texture table, which is all of descriptor set 1.
    pub is_bindless: bool,
    /// Invocations per workgroup; zeros for a shader that is not compute.
    pub workgroup: [u32; 3],
    /// The specialisation constants that it has.
    pub constants: Specialization,
}

/// One descriptor.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Binding {
    /// The variable's name or, for a block without one, its first member's.
    pub name: String,
    /// The `binding` number.
    pub slot: u32,
    /// What goes there.
    pub kind: BindingKind,
    /// For a buffer that is one array of any length, the bytes from one element to the next.
    pub stride: Option<u32>,
}

/// The kinds of descriptor that Throng uses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BindingKind {
    /// A uniform buffer.
    Uniform,
    /// A `readonly` storage buffer.
    Input,
    /// Any other storage buffer.
    Output,
    /// An image with its sampler.
    Texture,
}

pub(crate) struct Module(dr::Module);

impl Module {
    pub fn parse(words: &[u32]) -> Self {
        Self(dr::load_words(words).expect("the committed SPIR-V is valid"))
    }

    pub fn interface(&self) -> Interface {
        let variables = self.0.types_global_values.iter().filter(|item| item.class.opcode == Op::Variable);
        let is_size = |mode: &&Instruction| mode.operands[1] == Operand::ExecutionMode(ExecutionMode::LocalSize);
        let size = self.0.execution_modes.iter().find(is_size);
        let set_of = |variable: &Instruction| self.decoration(variable.result_id?, None, Decoration::DescriptorSet);
        let (table, others): (Vec<_>, Vec<_>) = variables.partition(|variable| set_of(variable) == Some(1));
        let mut bindings: Vec<_> = others.into_iter().filter_map(|variable| self.binding(variable)).collect();
        bindings.sort_by_key(|binding| binding.slot);
        let ids = self.0.types_global_values.iter().filter_map(|item| item.result_id);
        let constant_ids = ids.filter_map(|id| self.decoration(id, None, Decoration::SpecId));
        Interface {
            constants: constant_ids.fold(spec::NONE, |all, id| all | Specialization::only(id as usize)),
            bindings,
            is_bindless: !table.is_empty(),
            workgroup: size.map_or([0; 3], |mode| [2, 3, 4].map(|at| mode.operands[at].unwrap_literal_bit32())),
        }
    }

    /// The name and the text of each file that it was compiled from.
    #[cfg(feature = "compile")]
    pub fn sources(&self) -> Vec<(&str, String)> {
        let all = &self.0.debug_string_source;
        let mut files = Vec::<(&str, String)>::new();
        let name = |id| {
            all.iter()
                .find(|item| item.result_id == Some(id))
                .map_or("", |item| item.operands[0].unwrap_literal_string())
        };
        for item in all {
            match (item.class.opcode, &item.operands[..], files.last_mut()) {
                (Op::Source, [_, _, Operand::IdRef(file), Operand::LiteralString(text)], _) => {
                    files.push((name(*file), text.clone()))
                }
                (Op::SourceContinued, [Operand::LiteralString(more)], Some((_, text))) => text.push_str(more),
                _ => (),
            }
        }
        files
    }

    fn binding(&self, variable: &Instruction) -> Option<Binding> {
        let id = variable.result_id?;
        let slot = self.decoration(id, None, Decoration::Binding)?;
        let block = self.definition(variable.result_type?).operands[1].unwrap_id_ref();
        let kind = match variable.operands[0].unwrap_storage_class() {
            StorageClass::Uniform => BindingKind::Uniform,
            StorageClass::UniformConstant => BindingKind::Texture,
            _ if self.decoration(block, Some(0), Decoration::NonWritable).is_some() => BindingKind::Input,
            _ => BindingKind::Output,
        };
        let name = self.name(id, None).filter(|name| !name.is_empty()).or_else(|| self.name(block, Some(0)))?;
        let array = match self.definition(block).operands[..] {
            [Operand::IdRef(member)] if self.definition(member).class.opcode == Op::TypeRuntimeArray => Some(member),
            _ => None,
        };
        let stride = array.and_then(|array| self.decoration(array, None, Decoration::ArrayStride));
        Some(Binding { name: name.to_owned(), slot, kind, stride })
    }

    fn definition(&self, id: u32) -> &Instruction {
        self.0.types_global_values.iter().find(|item| item.result_id == Some(id)).expect("every id is defined")
    }

    /// The operands that follow `id` (and `member`) in each instruction of `list` that is about it.
    fn about(list: &[Instruction], id: u32, member: Option<u32>) -> impl Iterator<Item = &[Operand]> {
        list.iter().filter_map(move |item| match (item.class.opcode, &item.operands[..], member) {
            (Op::Name | Op::Decorate, [Operand::IdRef(target), rest @ ..], None) if *target == id => Some(rest),
            (_, [Operand::IdRef(target), Operand::LiteralBit32(index), rest @ ..], Some(member)) => {
                (*target == id && *index == member).then_some(rest)
            }
            _ => None,
        })
    }

    fn name(&self, id: u32, member: Option<u32>) -> Option<&str> {
        Self::about(&self.0.debug_names, id, member).next().map(|rest| rest[0].unwrap_literal_string())
    }

    /// The decoration's number, or 0 if it takes none.
    fn decoration(&self, id: u32, member: Option<u32>, which: Decoration) -> Option<u32> {
        let found = Self::about(&self.0.annotations, id, member).find(|rest| rest[0] == Operand::Decoration(which))?;
        Some(found.get(1).map_or(0, Operand::unwrap_literal_bit32))
    }
}

#[cfg(test)]
mod tests {
    use std::collections::{HashMap, HashSet};

    use super::*;
    use crate::layout;

    /// Checks one type of a shader against the Rust struct of its name, if it is or holds one. Returns that name.
    fn check_layout(module: &Module, item: &Instruction, shader: &str) -> Option<&'static str> {
        let id = item.result_id?;
        // The structs in `embed/throng_vertex.glsl` have "Throng" before their names.
        let own_name = |id| module.name(id, None).map(|name| name.trim_start_matches("Throng"));
        let shared = |id| layout::structs().into_iter().find(|shared| own_name(id) == Some(shared.name));
        if matches!(item.class.opcode, Op::TypeArray | Op::TypeRuntimeArray) {
            let element = shared(item.operands[0].unwrap_id_ref())?;
            let stride = Decoration::ArrayStride;
            assert_eq!(module.decoration(id, None, stride)? as usize, element.size, "{shader}: {}", element.name);
            return Some(element.name);
        }
        let shared = shared(id).filter(|_| item.class.opcode == Op::TypeStruct)?;
        assert_eq!(item.operands.len(), shared.fields.len(), "{shader}: {}", shared.name);
        for (member, field) in (0..).map(Some).zip(&shared.fields) {
            // A copy of the struct in a local variable has no offsets.
            let compiled = (module.name(id, member), module.decoration(id, member, Decoration::Offset)? as usize);
            assert_eq!(compiled, (Some(field.name), field.offset), "{shader}: {}", shared.name);
        }
        Some(shared.name)
    }

    #[test]
    fn shared_structs_match_the_compiled_shaders() {
        let mut checked = HashSet::new();
        for shader in crate::ALL {
            let module = Module::parse(&shader.words());
            let types = module.0.types_global_values.iter();
            checked.extend(types.filter_map(|item| check_layout(&module, item, shader.name)));
        }
        for shared in layout::structs() {
            assert!(checked.contains(shared.name), "no shader uses {}", shared.name);
        }
    }

    #[test]
    fn no_shader_binds_more_than_devices_are_asked_for() {
        use BindingKind::{Input, Output, Texture, Uniform};
        for shader in crate::ALL {
            let bindings = &shader.interface().bindings;
            let count = |kinds: &[BindingKind]| bindings.iter().filter(|it| kinds.contains(&it.kind)).count() as u32;
            assert!(count(&[Input, Output]) <= MOST_STORAGE_BUFFERS, "{shader:?}");
            assert!(count(&[Texture]) <= MOST_TEXTURES && count(&[Uniform]) <= MOST_UNIFORM_BUFFERS, "{shader:?}");
            assert!(bindings.is_sorted_by(|a, b| a.slot < b.slot), "{shader:?} has one number twice");
        }
    }

    /// Implicit derivatives are undefined where neighbouring pixels have taken different branches, as they do in lighting.
    #[test]
    fn only_a_material_s_base_colour_is_sampled_with_implicit_derivatives() {
        let mut samplers = HashSet::new();
        for shader in crate::ALL {
            let module = Module::parse(&shader.words());
            for function in &module.0.functions {
                if function.all_inst_iter().any(|item| item.class.opname.contains("ImplicitLod")) {
                    let name = module.name(function.def_id().unwrap(), None).unwrap();
                    samplers.insert(name.split('(').next().unwrap().to_owned());
                }
            }
        }
        assert_eq!(samplers, HashSet::from(["filtered_base_texel".to_owned()]));
    }

    /// The buffers that a shader accesses by these kinds of instruction.
    fn buffers_accessed_by(module: &Module, is_of_kind: fn(&str) -> bool) -> HashSet<String> {
        let all = || module.0.functions.iter().flat_map(dr::Function::all_inst_iter);
        let chains = all().filter(|item| item.class.opcode == Op::AccessChain);
        let bases: HashMap<_, _> = chains.map(|item| (item.result_id, item.operands[0].id_ref_any())).collect();
        let variable_of = |item: &Instruction| {
            let base = bases.get(&item.operands[0].id_ref_any())?;
            module.0.types_global_values.iter().find(|global| global.result_id == *base)
        };
        let variables = all().filter(|item| is_of_kind(item.class.opname)).filter_map(variable_of);
        variables.filter_map(|variable| Some(module.binding(variable)?.name)).collect()
    }

    /// A plain access races with another invocation's atomic on the same word. See `common/relaxed.glsl`.
    #[test]
    fn no_buffer_is_accessed_both_plainly_and_atomically_unless_in_different_words() {
        // These are structs of counters, or have a header. Their plain accesses are to fields that were written earlier.
        let by_field = ["totals", "counts", "draws", "bins"];
        // These kernels run in rounds, each of which uses a word in only one way. The solver's are its phases, between barriers.
        let by_round = ["shade/particles/sort.comp", "simulate/cloth/choose.comp", "simulate/walkers/solve.comp"];
        let mut with_atomics = 0;
        let mut mixed = Vec::new();
        for shader in crate::ALL.iter().filter(|shader| !by_round.contains(&shader.name)) {
            let module = Module::parse(&shader.words());
            let atomic = buffers_accessed_by(&module, |name| name.starts_with("Atomic"));
            let plain = buffers_accessed_by(&module, |name| name == "Load" || name == "Store");
            let both = atomic.intersection(&plain).filter(|name| !by_field.contains(&name.as_str()));
            mixed.extend(both.map(|buffer| format!("{}: {buffer}", shader.name)));
            with_atomics += atomic.len();
        }
        assert!(mixed.is_empty(), "{mixed:?}");
        assert!(with_atomics > 30, "{with_atomics}");
    }

    #[test]
    fn bindings_carry_their_glsl_names_and_access() {
        let interface = crate::DEFORM_SKIN_SKIN_COMP.interface();
        let kind = |name: &str| interface.bindings.iter().find(|binding| binding.name == name).unwrap().kind;
        assert_eq!((kind("palettes"), kind("skinned_vertices")), (BindingKind::Input, BindingKind::Output));
        assert_eq!(interface.workgroup, [layout::GROUP_SIZE, 1, 1]);
    }
}
