//! The table of functions, parsed.

use std::rc::Rc;
use std::sync::{Arc, LazyLock};

use crate::catalog::{self, Library, MACROS, OLDEST, SIGNATURES};
use crate::syntax::parse;
use crate::tree::{Expr, Infix, Op};
use crate::types::Type;

/// One way to use a function or an operator. Its types are spelt as expressions.
pub(crate) struct Overload {
    pub op: Op,
    pub parameters: Arc<[Expr]>,
    pub result: Expr,
    #[cfg_attr(not(feature = "evaluate"), expect(dead_code, reason = "it says who runs it"))]
    pub library: Library,
    since: Option<u32>,
}

pub(crate) static OVERLOADS: LazyLock<Vec<Overload>> = LazyLock::new(|| {
    let overload = |(library, since, signature): &(_, _, String)| {
        let (call, result) = signature.split_once(" -> ")?;
        let Expr::Apply(op, parameters, _) = parse(call).ok()? else { return None };
        let result = parse(result).ok()?;
        Some(Overload { op, parameters, result, library: *library, since: *since })
    };
    SIGNATURES.iter().map(|line| overload(line).expect("the table is well formed")).collect()
});

/// The overloads of `op`, in the order in which the API server tries them.
pub(crate) fn of(op: &Op) -> impl Iterator<Item = &'static Overload> + Clone {
    let listed = match op {
        Op::Infix(Infix::NotEqual) => &Op::Infix(Infix::Equal),
        Op::Infix(Infix::LessOrEqual | Infix::Greater | Infix::GreaterOrEqual) => {
            &Op::Infix(Infix::Less)
        }
        op => op,
    };
    OVERLOADS.iter().filter(move |overload| overload.op == *listed)
}

/// The type that the table spells so, given what its `A` and `B` stand for.
pub(crate) fn spelt(spelling: &Expr, variables: &[Type; 2]) -> Type {
    let (Expr::Name(name, _) | Expr::Apply(Op::Function(name), ..)) = spelling else {
        return Type::Null;
    };
    let part =
        |index: usize| spelling.operands().get(index).map_or(Type::Dyn, |it| spelt(it, variables));
    match &**name {
        "A" => variables[0].clone(),
        "B" => variables[1].clone(),
        "dyn" => Type::Dyn,
        "bool" => Type::Bool,
        "int" => Type::Int,
        "uint" => Type::Uint,
        "double" => Type::Double,
        "string" => Type::String,
        "bytes" => Type::Bytes,
        "duration" => Type::Duration,
        "timestamp" => Type::Timestamp,
        "list" => part(0).list(),
        "map" => part(0).map_to(part(1)),
        "optional" => part(0).optional(),
        "type" => Type::Type(Rc::new(part(0))),
        name => Type::Abstract(name.into()),
    }
}

impl Expr {
    /// The oldest minor version of Kubernetes, 30 at least, that takes all of its functions and
    /// macros in a new CRD or policy. `None` if 1.34 does not.
    pub fn since(&self) -> Option<u32> {
        let own = match self {
            Self::Name(name, _) => catalog::type_named(name).map_or(OLDEST, |it| it.since),
            Self::Apply(Op::Loop(kind, variables), ..) => {
                MACROS.iter().find(|it| (it.kind, it.variables) == (*kind, variables.len()))?.since
            }
            // A later overload takes a type that only a later function makes.
            Self::Apply(op @ (Op::Function(_) | Op::Method(_)), ..) => {
                of(op).filter_map(|overload| overload.since).min()
            }
            _ => OLDEST,
        };
        self.operands().iter().try_fold(own?, |since, operand| Some(since.max(operand.since()?)))
    }
}
