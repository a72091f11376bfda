//! Every function and operator that is run.

use md5::Md5;
use sha1::Sha1;
use sha2::{Sha256, Sha512};

use super::call::FunctionCall;
use super::encodings::{self as encode, base64_digest, hex_digest};
use super::{
    choosing, csv, files, format, maps, network, numbers, patterns, sequences, sets, strings, time,
    yaml,
};
use crate::eval::language::equality::equal;
use crate::eval::language::number::Number as Num;
use crate::eval::language::stop::{OrStop, Stop};
use crate::eval::language::types::{Ty, TypeForm};
use crate::eval::language::value::{Data, Traced};
use Implementation::{Computes, Outside, Passes, Reads, Volatile};
use Parameter::{Any, Compared, Flag, Flags, Key, List, Number, Passed, Present, Set, Text, Texts};

pub struct Function {
    pub name: &'static str,
    /// The last stands for all further arguments.
    pub parameters: &'static [Parameter],
    pub fewest: usize,
    pub most: usize,
    pub gives: Returns,
    pub body: Implementation,
}

/// What an argument is converted to. Except for the last two, null is an error and an unknown
/// value makes the result unknown.
#[derive(Clone, Copy)]
pub enum Parameter {
    Text,
    Number,
    /// A number of which Terraform may know enough bounds, even if it is unknown.
    Compared,
    Flag,
    Texts,
    Flags,
    List,
    Set,
    Present,
    /// As `Present`, but it may be opaque: then the result is one of the elements.
    Key,
    Any,
    /// As `Any`, and not looked into.
    Passed,
}

#[derive(Clone, Copy)]
pub enum Returns {
    Bool,
    Number,
    Other,
}

#[derive(Clone, Copy)]
pub enum Implementation {
    /// Makes a new value, which reads all of every argument.
    Computes(for<'p> fn(&FunctionCall<'_, 'p>) -> OrStop<Data<'p>>),
    /// Says itself what its result reads.
    Passes(for<'p> fn(&FunctionCall<'_, 'p>) -> OrStop<Traced<'p>>),
    /// Makes a value from the bytes of the file that its argument names.
    Reads(files::FromBytes),
    /// Differs from run to run.
    Volatile(Stop),
    /// Depends on the machine that made the plan.
    Outside,
}

const fn function(
    name: &'static str,
    parameters: &'static [Parameter],
    body: Implementation,
) -> Function {
    let count = parameters.len();
    Function { name, parameters, fewest: count, most: count, gives: Returns::Other, body }
}

const fn test(
    name: &'static str,
    parameters: &'static [Parameter],
    body: Implementation,
) -> Function {
    Function { gives: Returns::Bool, ..function(name, parameters, body) }
}

const fn numeric(
    name: &'static str,
    parameters: &'static [Parameter],
    body: Implementation,
) -> Function {
    Function { gives: Returns::Number, ..function(name, parameters, body) }
}

impl Function {
    const fn taking(self, fewest: usize, most: usize) -> Self {
        Self { fewest, most, ..self }
    }

    const fn at_least(self, fewest: usize) -> Self {
        self.taking(fewest, usize::MAX)
    }
}

impl Returns {
    pub fn ty(self) -> Option<Ty> {
        match self {
            Self::Bool => Some(Ty::Bool),
            Self::Number => Some(Ty::Number),
            Self::Other => None,
        }
    }
}

fn are_equal(call: &FunctionCall) -> OrStop<bool> {
    equal(&call.arguments[0], &call.arguments[1], call.budget())
}

#[rustfmt::skip]
pub static FUNCTIONS: &[Function] = &[
    test("==", &[Any, Any], Computes(|it| are_equal(it).map(Data::Bool))),
    test("!=", &[Any, Any], Computes(|it| Ok(Data::Bool(!are_equal(it)?)))),
    test("!", &[Flag], Computes(|it| Ok(Data::Bool(!it.arguments[0].to_bool()?)))),
    test("<", &[Compared, Compared], Computes(|it| numbers::compare(it, Num::lt))),
    test(">", &[Compared, Compared], Computes(|it| numbers::compare(it, Num::gt))),
    test("<=", &[Compared, Compared], Computes(|it| numbers::compare(it, Num::le))),
    test(">=", &[Compared, Compared], Computes(|it| numbers::compare(it, Num::ge))),
    numeric("+", &[Number, Number], Computes(|it| numbers::fold(it, Num::plus))),
    numeric("-", &[Number], Computes(numbers::minus)).taking(1, 2),
    numeric("*", &[Number, Number], Computes(|it| numbers::fold(it, Num::times))),
    numeric("/", &[Number, Number], Computes(|it| numbers::fold(it, Num::over))),
    numeric("%", &[Number, Number], Computes(|it| numbers::fold(it, Num::modulo))),

    function("coalesce", &[Any], Passes(choosing::coalesce)).at_least(1),
    function("coalescelist", &[Any], Passes(choosing::coalescelist)).at_least(1),
    function("element", &[Present, Key], Passes(choosing::element)),
    function("lookup", &[Present, Key, Passed], Passes(choosing::lookup)).taking(2, 3),
    function("one", &[Present], Passes(choosing::one)),
    function("sensitive", &[Passed], Passes(|it| Ok(it.arguments[0].clone()))),
    function("nonsensitive", &[Passed], Passes(|it| Ok(it.arguments[0].clone()))),
    test("tobool", &[Passed], Passes(|it| choosing::converted(it, Ty::Bool))),
    numeric("tonumber", &[Passed], Passes(|it| choosing::converted(it, Ty::Number))),
    function("tostring", &[Passed], Passes(|it| choosing::converted(it, Ty::String))),
    function("tolist", &[Passed], Passes(|it| choosing::converted(it, Ty::Dynamic.within(TypeForm::List)))),
    function("toset", &[Passed], Passes(|it| choosing::converted(it, Ty::Dynamic.within(TypeForm::Set)))),
    function("tomap", &[Passed], Passes(|it| choosing::converted(it, Ty::Dynamic.within(TypeForm::Map)))),

    numeric("length", &[Any], Passes(sequences::length)),
    test("alltrue", &[Flags], Computes(sequences::alltrue)),
    test("anytrue", &[Flags], Computes(sequences::anytrue)),
    function("chunklist", &[List, Number], Passes(sequences::chunklist)),
    function("compact", &[Texts], Passes(sequences::compact)),
    function("concat", &[Present], Passes(sequences::concat)).at_least(1),
    function("flatten", &[Present], Passes(sequences::flatten)),
    function("reverse", &[Present], Passes(sequences::reverse)),
    function("slice", &[Present, Number, Number], Passes(sequences::slice)),
    function("sort", &[Any], Passes(sequences::sort)),

    test("contains", &[Present, Any], Passes(sets::contains)),
    numeric("index", &[Present, Present], Computes(sets::index)),
    function("distinct", &[List], Passes(sets::distinct)),
    function("matchkeys", &[List, List, List], Passes(sets::matchkeys)),
    function("setintersection", &[Set], Passes(sets::intersection)).at_least(1),
    function("setproduct", &[Any], Passes(sets::product)).at_least(2),
    function("setsubtract", &[Set, Set], Passes(sets::difference)),
    function("setunion", &[Set], Passes(sets::union)).at_least(1),

    function("keys", &[Any], Passes(maps::keys)),
    function("merge", &[Any], Passes(maps::merge)).at_least(0),
    function("transpose", &[Present], Computes(maps::transpose)),
    function("values", &[Present], Passes(maps::values)),
    function("zipmap", &[Texts, Present], Passes(maps::zipmap)),

    numeric("abs", &[Number], Computes(numbers::abs)),
    numeric("ceil", &[Number], Computes(|it| it.number(0)?.rounded(true).map(Data::Number))),
    numeric("floor", &[Number], Computes(|it| it.number(0)?.rounded(false).map(Data::Number))),
    numeric("max", &[Number], Computes(|it| numbers::fold(it, |a, b| Ok(a.max(b).clone())))).at_least(1),
    numeric("min", &[Number], Computes(|it| numbers::fold(it, |a, b| Ok(a.min(b).clone())))).at_least(1),
    numeric("parseint", &[Present, Number], Computes(numbers::parseint)),
    numeric("pow", &[Number, Number], Computes(numbers::pow)),
    function("range", &[Number], Computes(numbers::range)).taking(1, 3),
    numeric("signum", &[Number], Computes(|it| Ok(Data::Number(it.integer(0)?.signum().into())))),
    numeric("sum", &[Present], Computes(numbers::sum)),

    function("chomp", &[Text], Computes(|it| Ok(Data::string(it.text(0)?.trim_end_matches(['\r', '\n']))))),
    test("endswith", &[Text, Text], Computes(|it| Ok(Data::Bool(it.text(0)?.ends_with(&*it.text(1)?))))),
    function("format", &[Text, Any], Computes(format::format)).at_least(1),
    function("formatlist", &[Text, Any], Passes(format::formatlist)).at_least(1),
    function("indent", &[Number, Text], Computes(strings::indent)),
    function("join", &[Text, Texts], Computes(strings::join)).at_least(2),
    function("lower", &[Text], Computes(strings::lower)),
    function("regex", &[Text, Text], Computes(patterns::regex)),
    function("regexall", &[Text, Text], Computes(patterns::regexall)),
    function("replace", &[Text, Text, Text], Computes(patterns::replace)),
    function("split", &[Text, Text], Computes(strings::split)),
    test("startswith", &[Any, Text], Computes(strings::startswith)),
    test("strcontains", &[Text, Text], Computes(|it| Ok(Data::Bool(it.text(0)?.contains(&*it.text(1)?))))),
    function("strrev", &[Text], Computes(strings::strrev)),
    function("substr", &[Text, Number, Number], Computes(strings::substr)),
    function("title", &[Text], Computes(strings::title)),
    function("trim", &[Text, Text], Computes(strings::trim)),
    function("trimprefix", &[Text, Text], Computes(strings::trimprefix)),
    function("trimspace", &[Text], Computes(|it| Ok(Data::string(it.text(0)?.trim())))),
    function("trimsuffix", &[Text, Text], Computes(strings::trimsuffix)),
    function("upper", &[Text], Computes(strings::upper)),

    function("base64decode", &[Text], Computes(encode::base64decode)),
    function("base64encode", &[Text], Computes(|it| encode::of_text(it, encode::base64))),
    function("jsondecode", &[Text], Computes(encode::jsondecode)),
    function("jsonencode", &[Any], Computes(encode::jsonencode)),
    function("urlencode", &[Text], Computes(encode::urlencode)),
    function("csvdecode", &[Text], Computes(csv::decode)),
    function("yamldecode", &[Text], Computes(yaml::decode)),
    function("yamlencode", &[Any], Computes(yaml::encode)),
    function("md5", &[Text], Computes(|it| encode::of_text(it, hex_digest::<Md5>))),
    function("sha1", &[Text], Computes(|it| encode::of_text(it, hex_digest::<Sha1>))),
    function("sha256", &[Text], Computes(|it| encode::of_text(it, hex_digest::<Sha256>))),
    function("sha512", &[Text], Computes(|it| encode::of_text(it, hex_digest::<Sha512>))),
    function("base64sha256", &[Text], Computes(|it| encode::of_text(it, base64_digest::<Sha256>))),
    function("base64sha512", &[Text], Computes(|it| encode::of_text(it, base64_digest::<Sha512>))),

    function("cidrhost", &[Text, Number], Computes(network::cidrhost)),
    function("cidrnetmask", &[Text], Computes(network::cidrnetmask)),
    function("cidrsubnet", &[Text, Number, Number], Computes(network::cidrsubnet)),
    function("cidrsubnets", &[Text, Number], Passes(network::cidrsubnets)).at_least(1),

    function("basename", &[Text], Computes(files::basename)),
    function("dirname", &[Text], Computes(files::dirname)),
    function("file", &[Text], Reads(files::text)),
    test("fileexists", &[Any], Passes(files::exists)),
    function("filebase64", &[Text], Reads(encode::base64)),
    function("filemd5", &[Text], Reads(hex_digest::<Md5>)),
    function("filesha1", &[Text], Reads(hex_digest::<Sha1>)),
    function("filesha256", &[Text], Reads(hex_digest::<Sha256>)),
    function("filesha512", &[Text], Reads(hex_digest::<Sha512>)),
    function("filebase64sha256", &[Text], Reads(base64_digest::<Sha256>)),
    function("filebase64sha512", &[Text], Reads(base64_digest::<Sha512>)),
    function("abspath", &[Text], Outside),
    function("fileset", &[Text, Text], Passes(files::matching)),
    function("pathexpand", &[Text], Outside),

    function("formatdate", &[Text, Text], Computes(time::formatdate)),
    function("timeadd", &[Text, Text], Computes(time::timeadd)),
    numeric("timecmp", &[Text, Text], Computes(time::timecmp)),
    function("bcrypt", &[Text, Number], Volatile(Stop::Unknown)).taking(1, 2),
    function("plantimestamp", &[], Volatile(Stop::Opaque)),
    function("timestamp", &[], Volatile(Stop::Unknown)),
    function("uuid", &[], Volatile(Stop::Unknown)),
];
