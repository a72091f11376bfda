//! Applies a variable's declared type to the value that it is given.

use super::Tracer;
use super::evaluate::Context;
use super::select::as_name;
use super::traced::{Members, Traced};
use crate::plan::config::Conversion;
use crate::plan::{Key, Value};

impl<'p> Tracer<'_, 'p> {
    pub(super) fn convert(
        &mut self,
        given: Traced<'p>,
        conversion: &'p Conversion,
        default: Option<Traced<'p>>,
    ) -> Traced<'p> {
        let is_null = self.is_null(&given) == Some(true);
        match conversion {
            Conversion::NotNull(inner) => {
                self.convert(default.filter(|_| is_null).unwrap_or(given), inner, None)
            }
            _ if is_null => given,
            Conversion::Keep => given,
            Conversion::Set => self.call("toset", vec![given]),
            Conversion::Elements(inner) => {
                let Some(elements) = self.elements(&given).filter(|elements| !elements.partial)
                else {
                    return given;
                };
                let is_sequence = self.is_sequence(&given);
                let converted = elements
                    .items
                    .into_iter()
                    .map(|(key, item)| (as_name(&key), self.convert(item, inner, None)));
                if is_sequence {
                    Traced::list(converted.map(|(_, item)| item).collect())
                } else {
                    Traced::object(converted.collect())
                }
            }
            Conversion::Object(declared) => {
                let mut members = Members::new();
                for (name, (inner, fallback)) in declared {
                    let mut member = self.select(&given, &Key::Name(name.clone()));
                    if member.is_missing() || self.is_null(&member) == Some(true) {
                        member = match fallback {
                            Some(fallback) => self.evaluate(fallback, &mut Context::of_module(0)),
                            None if member.is_missing() => Traced::constant(Value::Null),
                            None => member,
                        };
                    }
                    members.insert(name.clone(), self.convert(member, inner, None));
                }
                Traced::object(members)
            }
        }
    }
}
