//! Rewrites a shader so that it reaches all of a buffer that is larger than the device can bind at once.
//!
//! Such a buffer is bound as an array of descriptors, each a page of it. Every load, store and atomic on it becomes a call of a
//! function that picks the page with a `switch`. Each case has a constant index, so this needs no descriptor indexing. The GLSL
//! knows nothing of pages, and a pipeline whose buffers all fit is not rewritten.

use std::collections::HashMap;

use rspirv::binary::Assemble;
use rspirv::dr::{self, Builder, InsertPoint, Instruction, Operand};
use rspirv::spirv::{Decoration, FunctionControl, Op, SelectionControl, StorageClass, Word};

/// How one binding is paged.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Paging {
    /// The `binding` number of a buffer that has a [stride](crate::Binding::stride).
    pub slot: u32,
    /// How many pages it has.
    pub pages: u32,
    /// The elements in each page but the last.
    pub elements: u32,
}

/// The shader with these bindings paged. Those that it lacks are ignored.
pub fn paged(words: Vec<u32>, pagings: &[Paging]) -> Vec<u32> {
    if pagings.is_empty() {
        return words;
    }
    let mut builder = Builder::new_from_module(dr::load_words(&words).expect("the SPIR-V is valid"));
    for &paging in pagings {
        if let Some(variable) = variable_at(builder.module_ref(), paging.slot) {
            Rewriter::new(&mut builder, variable, paging).rewrite().expect("each function and block is ended in turn");
        }
    }
    builder.module().assemble()
}

fn variable_at(module: &dr::Module, slot: u32) -> Option<Word> {
    let binding = [Operand::Decoration(Decoration::Binding), Operand::LiteralBit32(slot)];
    let decoration = module.annotations.iter().find(|item| item.operands.get(1..) == Some(&binding[..]))?;
    decoration.operands[0].id_ref_any()
}

struct Rewriter<'a> {
    builder: &'a mut Builder,
    paging: Paging,
    variable: Word,
    /// The type of a pointer to one page, which is what the variable was before.
    page_pointer: Word,
    uint: Word,
    /// The type of each value that is local to a function. Any other id is global, and so is known in every function.
    local_types: HashMap<Word, Word>,
}

impl<'a> Rewriter<'a> {
    /// Turns the variable into an array of pages.
    fn new(builder: &'a mut Builder, variable: Word, paging: Paging) -> Self {
        let globals = &mut builder.module_mut().types_global_values;
        let index_of = |globals: &[Instruction], id| {
            globals.iter().position(|item| item.result_id == Some(id)).expect("every id is defined")
        };
        let mut declaration = globals.remove(index_of(globals, variable));
        let page_pointer = declaration.result_type.expect("a variable has a type");
        let block = globals[index_of(globals, page_pointer)].operands[1].unwrap_id_ref();

        let uint = builder.type_int(32, 0);
        let count = builder.constant_bit32(uint, paging.pages);
        let pages = builder.type_array(block, count);
        declaration.result_type = Some(builder.type_pointer(None, StorageClass::StorageBuffer, pages));
        builder.module_mut().types_global_values.push(declaration);

        let locals = builder.module_ref().functions.iter().flat_map(dr::Function::all_inst_iter);
        let local_types = locals.filter_map(|item| Some((item.result_id?, item.result_type?))).collect();
        Self { builder, paging, variable, page_pointer, uint, local_types }
    }

    fn rewrite(mut self) -> Result<(), dr::Error> {
        let mut functions = std::mem::take(&mut self.builder.module_mut().functions);
        let variable = Operand::IdRef(self.variable);
        // The pointers into the buffer. The compiler makes each with one access chain, ahead of its uses.
        let mut chains = HashMap::new();
        for block in functions.iter_mut().flat_map(|function| &mut function.blocks) {
            for item in std::mem::take(&mut block.instructions) {
                let first = item.operands.first();
                let chain = first.and_then(Operand::id_ref_any).and_then(|pointer| chains.get(&pointer));
                match (item.class.opcode, item.result_id, chain) {
                    (Op::AccessChain, Some(pointer), _) if first == Some(&variable) => {
                        drop(chains.insert(pointer, item))
                    }
                    (Op::ArrayLength, _, _) if first == Some(&variable) => {
                        block.instructions.extend(self.length(&item))
                    }
                    (_, _, Some(chain)) => block.instructions.push(self.call_in_place_of(&item, chain)?),
                    _ => block.instructions.push(item),
                }
            }
        }
        self.builder.module_mut().functions.splice(0..0, functions);
        Ok(())
    }

    fn constant(&mut self, value: u32) -> Operand {
        Operand::IdRef(self.builder.constant_bit32(self.uint, value))
    }

    /// The length of the array: that of the full pages, and that of the last.
    fn length(&mut self, original: &Instruction) -> [Instruction; 3] {
        let last = self.paging.pages - 1;
        let (page, last_length) = (self.builder.id(), self.builder.id());
        let to_page = vec![Operand::IdRef(self.variable), self.constant(last)];
        let of_page = vec![Operand::IdRef(page), original.operands[1].clone()];
        let terms = vec![self.constant(last * self.paging.elements), Operand::IdRef(last_length)];
        [
            Instruction::new(Op::AccessChain, Some(self.page_pointer), Some(page), to_page),
            Instruction::new(Op::ArrayLength, Some(self.uint), Some(last_length), of_page),
            Instruction::new(Op::IAdd, Some(self.uint), original.result_id, terms),
        ]
    }

    /// Adds a function that does `access` through `chain` in the right page, and returns the call of it.
    fn call_in_place_of(&mut self, access: &Instruction, chain: &Instruction) -> Result<Instruction, dr::Error> {
        let mut body = [chain.clone(), access.clone()];
        let [chain, access] = &mut body;
        // The function takes the local values among the chain's indices and the access's operands.
        let inputs = chain.operands.iter_mut().skip(1).chain(access.operands.iter_mut().skip(1));
        let inputs = inputs.filter_map(Operand::id_ref_any_mut).filter(|id| self.local_types.contains_key(*id));
        let mut inputs: Vec<&mut Word> = inputs.collect();
        let arguments: Vec<Word> = inputs.iter().map(|id| **id).collect();
        let types: Vec<Word> = arguments.iter().map(|id| self.local_types[id]).collect();

        let result_type = access.result_type.unwrap_or_else(|| self.builder.type_void());
        let signature = self.builder.type_function(result_type, types.clone());
        let function = self.builder.begin_function(result_type, None, FunctionControl::INLINE, signature)?;
        for (input, input_type) in inputs.iter_mut().zip(types) {
            **input = self.builder.function_parameter(input_type)?;
        }
        self.switch_over_pages(chain, access)?;
        self.builder.end_function()?;

        let operands = std::iter::once(function).chain(arguments).map(Operand::IdRef).collect();
        let result = access.result_id.unwrap_or_else(|| self.builder.id());
        Ok(Instruction::new(Op::FunctionCall, Some(result_type), Some(result), operands))
    }

    /// The function's body. The chain's operands are the variable, the block's member, the element, and then a path within that.
    fn switch_over_pages(&mut self, chain: &Instruction, access: &Instruction) -> Result<(), dr::Error> {
        let uint = self.uint;
        self.builder.begin_block(None)?;
        // The index may be signed, and adding 0 makes it unsigned.
        let zero = self.constant(0).unwrap_id_ref();
        let index = self.builder.i_add(uint, None, chain.operands[2].unwrap_id_ref(), zero)?;
        let elements = self.constant(self.paging.elements).unwrap_id_ref();
        let page = self.builder.u_div(uint, None, index, elements)?;
        let in_page = self.builder.u_mod(uint, None, index, elements)?;

        let cases: Vec<Word> = (0..self.paging.pages).map(|_| self.builder.id()).collect();
        let merge = self.builder.id();
        let (&last, others) = cases.split_last().expect("there is a page");
        self.builder.selection_merge(merge, SelectionControl::NONE)?;
        self.builder.switch(page, last, (0..).map(Operand::LiteralBit32).zip(others.iter().copied()))?;

        let mut results = Vec::new();
        for (number, case) in (0..).zip(cases) {
            self.builder.begin_block(Some(case))?;
            let (mut chain, mut access) = (chain.clone(), access.clone());
            let pointer = self.builder.id();
            chain.result_id = Some(pointer);
            chain.operands[2] = Operand::IdRef(in_page);
            chain.operands.insert(1, self.constant(number));
            access.operands[0] = Operand::IdRef(pointer);
            access.result_id = access.result_id.map(|_| self.builder.id());
            results.extend(access.result_id.map(|result| (result, case)));
            self.builder.insert_into_block(InsertPoint::End, chain)?;
            self.builder.insert_into_block(InsertPoint::End, access)?;
            self.builder.branch(merge)?;
        }

        self.builder.begin_block(Some(merge))?;
        let Some(result_type) = access.result_type else { return self.builder.ret() };
        let result = self.builder.phi(result_type, None, results)?;
        self.builder.ret_value(result)
    }
}
