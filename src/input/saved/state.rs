//! Reads the `tfstate` member: the state after the refresh, as a state file has it.

use compact_str::{CompactString, ToCompactString, format_compact};
use rustc_hash::FxHashMap;
use serde::Deserialize;
use serde_json::value::RawValue;

use super::marks::{SecretMarker, ValueOwner, ValueSite};
use super::msgpack::type_like;
use super::order;
use super::wire::DAMAGED;
use crate::input::json::{RawJson, StateObject, add_state, key};
use crate::input::refusal::Refusal;
use crate::plan::{
    Address, Instance, Key, Mode, Path, RunMode, Side, Type, Value, parse_state_value,
};

const FORMAT: u32 = 4;

#[derive(Deserialize)]
struct File<'a> {
    version: u32,
    #[serde(borrow)]
    resources: Option<Vec<Resource<'a>>>,
}

#[derive(Deserialize)]
struct Resource<'a> {
    module: Option<CompactString>,
    mode: CompactString,
    #[serde(rename = "type")]
    kind: CompactString,
    name: CompactString,
    provider: String,
    #[serde(borrow)]
    instances: Vec<Object<'a>>,
}

#[derive(Deserialize)]
struct Object<'a> {
    #[serde(default)]
    index_key: Value,
    status: Option<CompactString>,
    deposed: Option<String>,
    /// Terraform needs it too, which keeps a file of empty objects from filling the memory.
    #[serde(rename = "schema_version")]
    _schema_version: u64,
    #[serde(borrow)]
    attributes: Option<RawJson<'a>>,
    #[serde(borrow)]
    sensitive_attributes: Option<RawJson<'a>>,
    #[serde(borrow)]
    dependencies: Option<&'a RawValue>,
}

pub struct SavedState<'a> {
    providers: Vec<String>,
    /// Each with its address, and the position of its provider.
    objects: Vec<(Address, usize, Object<'a>)>,
    positions: FxHashMap<CompactString, usize>,
}

impl<'a> SavedState<'a> {
    pub fn read(json: &'a [u8]) -> Result<Self, Refusal> {
        let file: File = serde_json::from_slice(json).map_err(|error| {
            let is_too_deep = error.to_string().starts_with("recursion limit");
            if is_too_deep { Refusal::TooDeep } else { DAMAGED }
        })?;
        if file.version != FORMAT {
            return Err(DAMAGED);
        }
        let (mut providers, mut objects) = (Vec::new(), Vec::new());
        for resource in file.resources.into_iter().flatten() {
            let mode = Some(&resource.mode).filter(|mode| *mode != "managed");
            let names =
                [resource.module.as_ref(), mode, Some(&resource.kind), Some(&resource.name)];
            let start = itertools::join(names.into_iter().flatten(), ".");
            for object in resource.instances {
                let end = key(&object.index_key).map(|key| key_text(&key)).unwrap_or_default();
                let address = Address::parse(&[&*start, &end].concat());
                objects.extend(address.map(|address| (address, providers.len(), object)));
            }
            providers.push(resource.provider);
        }
        let objects = order::sorted(objects, |(address, ..)| order::of_state(address));
        let positions = objects.iter().enumerate().map(|(at, it)| (it.0.as_str().into(), at));
        Ok(Self { providers, positions: positions.collect(), objects })
    }

    /// What the old value at an address shows of its type.
    pub fn type_at(&self, address: &str) -> Type {
        let object = self.positions.get(address).map(|&position| &self.objects[position].2);
        let value = object.and_then(|object| parse_state_value(object.attributes?.text()));
        type_like(&value.unwrap_or_default())
    }

    /// `is_whole` says that the run reached every block, so that it read every data source.
    pub fn add_to(
        &self,
        instances: &mut Vec<Instance>,
        marker: &SecretMarker,
        mode: RunMode,
        is_whole: bool,
    ) {
        let planned = instances.iter().map(|instance| &instance.address);
        let escaped = planned.filter(|address| address.key_text().contains(['\\', '{']));
        let spellings: FxHashMap<_, CompactString> =
            escaped.map(|address| (spelled_plainly(address), address.as_str().into())).collect();
        let objects = self.objects.iter().map(|(address, provider, object)| StateObject {
            address: (!spellings.is_empty())
                .then(|| spellings.get(&spelled_plainly(address)).cloned())
                .flatten()
                .unwrap_or_else(|| address.as_str().into()),
            deposed: object.deposed.clone(),
            tainted: object.status.as_deref() == Some("tainted"),
            dependencies: object.dependencies,
            value: move || {
                let owner = ValueOwner { address, provider: &self.providers[*provider] };
                let is_fresh =
                    is_whole && (mode == RunMode::RefreshOnly || address.mode == Mode::Data);
                let site = if is_fresh { ValueSite::Fresh } else { ValueSite::Unplanned };
                let text = Box::<str>::from(object.attributes.map_or("null", RawJson::text));
                let decode =
                    move || parse_state_value(&text).unwrap_or(Value::Withheld(Side::Both));
                marker.marked(owner, site, sensitive_paths(object), decode)
            },
        });
        add_state(instances, objects);
    }
}

/// As HCL quotes it, which also escapes odd spaces and what would start a template.
fn key_text(key: &Key) -> String {
    let text = key.to_string().replace("${", "$${").replace("%{", "%%{");
    let escaped = |it: char| match it.is_whitespace() && it != ' ' {
        true => format_compact!("\\u{:04x}", it as u32),
        false => it.to_compact_string(),
    };
    text.chars().map(escaped).collect()
}

/// Which characters of a key are escaped in an address depends on the tool's version.
fn spelled_plainly(address: &Address) -> String {
    let key = address.key.as_ref().map(Key::to_string).unwrap_or_default();
    [address.resource(), &key.replace("$${", "${").replace("%%{", "%{")].concat()
}

/// A step that is not understood ends its path, which then marks more.
fn sensitive_paths(object: &Object) -> Vec<Path> {
    let Some(json) = object.sensitive_attributes else { return Vec::new() };
    let Some(Value::List(paths)) = parse_state_value(json.text()) else { return vec![Path::new()] };
    let steps = paths.iter().map(|path| path.as_list().unwrap_or_default().iter());
    steps.map(|steps| steps.map_while(|step| key(step.attribute("value"))).collect()).collect()
}
