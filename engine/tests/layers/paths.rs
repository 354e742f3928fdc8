//! Collects the names that one module defines and imports, and every path that its code writes.

use std::collections::{HashMap, HashSet};

use proc_macro2::{Delimiter, Span, TokenStream, TokenTree};
use syn::punctuated::Punctuated;
use syn::visit::{self, Visit};
use syn::{Attribute, Item, Meta, Token, UseTree};

/// A path as the source has it, such as `super::error::SceneError`.
pub struct WrittenPath {
    pub segments: Vec<String>,
    pub line: usize,
    /// Whether it is in a `use`. Elsewhere, a path of one segment is often a local variable.
    pub is_use: bool,
}

#[derive(Default)]
pub struct Names {
    /// The module's own items, apart from child modules and what macros define.
    pub defined: HashSet<String>,
    /// The path that each `use` binds to a name.
    pub used: HashMap<String, Vec<String>>,
    /// The paths before each `::*`.
    pub globs: Vec<Vec<String>>,
    pub written: Vec<WrittenPath>,
}

/// Whether these attributes leave their item out of every build but a test's.
pub fn is_test_only(attributes: &[Attribute]) -> bool {
    attributes.iter().any(|attribute| {
        attribute.path().is_ident("cfg") && attribute.parse_args().is_ok_and(|condition| needs_test(&condition))
    })
}

fn needs_test(condition: &Meta) -> bool {
    let Meta::List(list) = condition else { return condition.path().is_ident("test") };
    let operands = list.parse_args_with(Punctuated::<Meta, Token![,]>::parse_terminated).unwrap_or_default();
    if list.path.is_ident("all") {
        operands.iter().any(needs_test)
    } else {
        list.path.is_ident("any") && operands.iter().all(needs_test)
    }
}

fn defined_name(item: &Item) -> Option<&syn::Ident> {
    match item {
        Item::Const(item) => Some(&item.ident),
        Item::Enum(item) => Some(&item.ident),
        Item::Fn(item) => Some(&item.sig.ident),
        Item::Macro(item) => item.ident.as_ref(),
        Item::Static(item) => Some(&item.ident),
        Item::Struct(item) => Some(&item.ident),
        Item::Trait(item) => Some(&item.ident),
        Item::Type(item) => Some(&item.ident),
        Item::Union(item) => Some(&item.ident),
        _ => None,
    }
}

fn joined(prefix: &[String], name: &syn::Ident) -> Vec<String> {
    let mut segments = prefix.to_vec();
    // In `use a::{self}`, the path is that of `a`.
    if name != "self" || prefix.is_empty() {
        segments.push(name.to_string());
    }
    segments
}

fn is_punctuation(token: &TokenTree, character: char) -> bool {
    matches!(token, TokenTree::Punct(punctuation) if punctuation.as_char() == character)
}

impl Names {
    pub fn of(items: &[Item]) -> Self {
        let mut names = Self::default();
        // A child module has names of its own.
        for item in items.iter().filter(|item| !matches!(item, Item::Mod(_))) {
            names.defined.extend(defined_name(item).map(ToString::to_string));
            names.visit_item(item);
        }
        names
    }

    fn add_written(&mut self, segments: Vec<String>, span: Span, is_use: bool) {
        self.written.push(WrittenPath { segments, line: span.start().line, is_use });
    }

    fn add_use(&mut self, prefix: &[String], tree: &UseTree) {
        match tree {
            UseTree::Path(path) => self.add_use(&joined(prefix, &path.ident), &path.tree),
            UseTree::Name(name) => {
                let segments = joined(prefix, &name.ident);
                self.bind(segments.last().unwrap().clone(), segments, name.ident.span());
            }
            UseTree::Rename(rename) => {
                self.bind(rename.rename.to_string(), joined(prefix, &rename.ident), rename.ident.span());
            }
            UseTree::Glob(glob) => {
                self.globs.push(prefix.to_vec());
                self.add_written(prefix.to_vec(), glob.star_token.span, true);
            }
            UseTree::Group(group) => {
                for branch in &group.items {
                    self.add_use(prefix, branch);
                }
            }
        }
    }

    /// A `use` inside a function counts for its whole module, unless the name is bound already.
    fn bind(&mut self, name: String, segments: Vec<String>, span: Span) {
        self.used.entry(name).or_insert_with(|| segments.clone());
        self.add_written(segments, span, true);
    }

    /// Finds the paths among the tokens of a macro or an attribute, which have no syntax tree. Each continues `prefix`.
    fn add_tokens(&mut self, prefix: &[String], tokens: TokenStream) {
        let tokens = Vec::from_iter(tokens);
        let mut path = prefix.to_vec();
        for (index, token) in tokens.iter().enumerate() {
            let after = &tokens[index + 1..];
            match token {
                TokenTree::Ident(name) => {
                    path.push(name.to_string());
                    if !matches!(after, [first, second, ..] if is_punctuation(first, ':') && is_punctuation(second, ':'))
                    {
                        self.add_written(std::mem::replace(&mut path, prefix.to_vec()), name.span(), false);
                    }
                }
                TokenTree::Group(group) => {
                    let group_prefix = std::mem::replace(&mut path, prefix.to_vec());
                    let is_use_tree = group.delimiter() == Delimiter::Brace;
                    self.add_tokens(if is_use_tree { &group_prefix } else { &[] }, group.stream());
                }
                _ if is_punctuation(token, ':') => {}
                // A path may end in `::<` or `::*`.
                _ if path.len() > prefix.len() => {
                    self.add_written(std::mem::replace(&mut path, prefix.to_vec()), token.span(), false);
                }
                _ => {}
            }
        }
    }

    /// Finds the paths that an attribute such as `#[serde(try_from = "a::B")]` holds in strings.
    fn add_quoted_paths(&mut self, tokens: TokenStream) {
        for token in tokens {
            let Ok(string) = syn::parse2::<syn::LitStr>(token.into()) else { continue };
            if let Ok(path) = string.parse::<syn::Path>() {
                self.visit_path(&path);
            }
        }
    }
}

/// Defines visitor methods that skip a node if it is only for tests.
macro_rules! skip_test_only {
    ($($method:ident: $node:ident,)*) => {$(
        fn $method(&mut self, node: &syn::$node) {
            if !is_test_only(&node.attrs) {
                visit::$method(self, node);
            }
        }
    )*};
}

impl Visit<'_> for Names {
    skip_test_only! {
        visit_arm: Arm,
        visit_expr_block: ExprBlock,
        visit_expr_call: ExprCall,
        visit_expr_for_loop: ExprForLoop,
        visit_expr_if: ExprIf,
        visit_expr_method_call: ExprMethodCall,
        visit_expr_try: ExprTry,
        visit_field: Field,
        visit_field_value: FieldValue,
        visit_impl_item_const: ImplItemConst,
        visit_impl_item_fn: ImplItemFn,
        visit_item_const: ItemConst,
        visit_item_enum: ItemEnum,
        visit_item_fn: ItemFn,
        visit_item_impl: ItemImpl,
        visit_item_macro: ItemMacro,
        visit_item_static: ItemStatic,
        visit_item_struct: ItemStruct,
        visit_item_trait: ItemTrait,
        visit_item_type: ItemType,
        visit_local: Local,
        visit_stmt_macro: StmtMacro,
        visit_variant: Variant,
    }

    fn visit_item_use(&mut self, item: &syn::ItemUse) {
        if !is_test_only(&item.attrs) {
            self.add_use(&[], &item.tree);
        }
    }

    fn visit_path(&mut self, path: &syn::Path) {
        let segments = path.segments.iter().map(|segment| segment.ident.to_string()).collect();
        self.add_written(segments, path.segments[0].ident.span(), false);
        // Generic arguments hold further paths.
        visit::visit_path(self, path);
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        self.visit_path(&call.path);
        self.add_tokens(&[], call.tokens.clone());
    }

    fn visit_meta_list(&mut self, list: &syn::MetaList) {
        self.add_tokens(&[], list.tokens.clone());
        if list.path.is_ident("serde") {
            self.add_quoted_paths(list.tokens.clone());
        }
    }
}
