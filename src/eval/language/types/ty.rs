//! The types of values, as far as they are known.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::rc::Rc;

use compact_str::CompactString;

use crate::eval::language::limits::MAX_NESTING;
use crate::plan::Type;

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Ty {
    /// Terraform itself has no type for it, as for a bare `null`. As a target, `any`.
    Dynamic,
    /// Terraform has a type for it, which the input does not tell.
    Unsure,
    Bool,
    Number,
    String,
    Compound(Rc<Compound>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TypeForm {
    List,
    Set,
    Map,
    Tuple,
    Object,
    /// Written as a tuple, though it may be a list or a set.
    UnstatedSequence,
    /// Written as an object, though it may be a map.
    UnstatedMap,
}

pub struct Compound {
    pub form: TypeForm,
    /// Of an object, sorted.
    pub names: Vec<CompactString>,
    /// A list, set or map has one.
    pub parts: Vec<Ty>,
    /// Types share their parts, so comparing them part by part could take for ever.
    fingerprint: [u64; 2],
    nesting: usize,
    is_sure: bool,
    has_dynamic: bool,
}

impl Ty {
    pub fn compound(form: TypeForm, names: Vec<CompactString>, parts: Vec<Ty>) -> Self {
        let nesting = parts.iter().filter_map(Ty::as_compound).map(|part| part.nesting).max();
        let nesting = nesting.unwrap_or(0) + 1;
        if nesting > MAX_NESTING {
            return Self::Unsure;
        }
        let mut hasher = DefaultHasher::new();
        (form, &names, &parts).hash(&mut hasher);
        let first_half = hasher.finish();
        hasher.write_u8(0);
        let is_stated = !matches!(form, TypeForm::UnstatedSequence | TypeForm::UnstatedMap);
        Self::Compound(Rc::new(Compound {
            fingerprint: [first_half, hasher.finish()],
            nesting,
            is_sure: is_stated && parts.iter().all(Ty::is_sure),
            has_dynamic: parts.iter().any(Ty::has_dynamic),
            form,
            names,
            parts,
        }))
    }

    /// A list, set or map of this.
    pub fn within(self, form: TypeForm) -> Self {
        Self::compound(form, Vec::new(), vec![self])
    }

    pub fn as_compound(&self) -> Option<&Compound> {
        if let Self::Compound(compound) = self { Some(compound) } else { None }
    }

    pub fn form(&self) -> Option<TypeForm> {
        self.as_compound().map(|compound| compound.form)
    }

    /// Of a list, set or map.
    pub fn element(&self) -> Ty {
        match self.as_compound() {
            Some(Compound {
                form: TypeForm::List | TypeForm::Set | TypeForm::Map, parts, ..
            }) => parts[0].clone(),
            _ => Self::Unsure,
        }
    }

    pub fn is_sure(&self) -> bool {
        self.as_compound().map_or(*self != Self::Unsure, |compound| compound.is_sure)
    }

    pub fn has_dynamic(&self) -> bool {
        self.as_compound().map_or(*self == Self::Dynamic, |compound| compound.has_dynamic)
    }

    pub fn is_primitive(&self) -> bool {
        matches!(self, Self::Bool | Self::Number | Self::String)
    }
}

impl TypeForm {
    pub fn is_sequence(self) -> bool {
        matches!(self, Self::List | Self::Set | Self::Tuple | Self::UnstatedSequence)
    }
}

impl Compound {
    pub fn part(&self, name: &str) -> Option<&Ty> {
        self.names.binary_search_by(|own| own.as_str().cmp(name)).ok().map(|at| &self.parts[at])
    }
}

impl PartialEq for Compound {
    fn eq(&self, other: &Self) -> bool {
        self.fingerprint == other.fingerprint
    }
}

impl Eq for Compound {}

impl Hash for Compound {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.fingerprint.hash(hasher);
    }
}

impl From<&Type> for Ty {
    fn from(declared: &Type) -> Self {
        match declared {
            Type::Any => Self::Dynamic,
            Type::Bool => Self::Bool,
            Type::Number => Self::Number,
            Type::String => Self::String,
            Type::List(element) => Self::from(&**element).within(TypeForm::List),
            Type::Set(element) => Self::from(&**element).within(TypeForm::Set),
            Type::Map(element) => Self::from(&**element).within(TypeForm::Map),
            Type::Tuple(parts) => {
                Self::compound(TypeForm::Tuple, Vec::new(), parts.iter().map(Self::from).collect())
            }
            Type::Object(members) => {
                let parts = members.values().map(|member| Self::from(&member.of)).collect();
                Self::compound(TypeForm::Object, members.keys().cloned().collect(), parts)
            }
        }
    }
}

#[derive(PartialEq)]
pub enum Target {
    Type(Ty),
    /// The `optional` attributes of a declared type.
    Defaults(*const Type),
}
