//! Addresses and their ranges.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use super::call::{FunctionCall, list};
use crate::eval::language::scope::both;
use crate::eval::language::stop::{OrStop, Stop, require};
use crate::eval::language::types::Ty;
use crate::eval::language::value::{Data, Traced};
use crate::eval::trace::Trace;

#[derive(Clone, Copy)]
struct Network {
    first: u128,
    prefix: u32,
    /// 32 or 128.
    bits: u32,
}

impl Network {
    fn parse(text: &str) -> OrStop<Self> {
        let (address, prefix) = text.split_once('/').ok_or(Stop::Error)?;
        // Terraform takes leading zeros, which Rust does not.
        let has_zeros =
            address.split(['.', ':']).any(|part| part.len() > 1 && part.starts_with('0'));
        let (first, bits) =
            match address.parse().or(Err(if has_zeros { Stop::Opaque } else { Stop::Error }))? {
                IpAddr::V4(address) => (address.to_bits().into(), 32),
                IpAddr::V6(address) if address.to_ipv4_mapped().is_some() => {
                    return Err(Stop::Opaque);
                }
                IpAddr::V6(address) => (address.to_bits(), 128),
            };
        let prefix =
            prefix.parse().ok().filter(|&length| length <= bits && !prefix.starts_with('+'));
        let network = Self { first, prefix: prefix.ok_or(Stop::Error)?, bits };
        Ok(Self { first: first & !network.host_mask(), ..network })
    }

    fn host_mask(self) -> u128 {
        u128::MAX.checked_shr(128 - (self.bits - self.prefix)).unwrap_or(0)
    }

    fn narrowed(self, more_bits: i64) -> OrStop<Self> {
        // Some versions add no more than 32 bits at once.
        require(more_bits <= i64::from(self.bits - self.prefix), Stop::Error)?;
        require((0..=32).contains(&more_bits), Stop::Opaque)?;
        Ok(Self { prefix: self.prefix + more_bits as u32, ..self })
    }

    fn address(self, bits: u128) -> OrStop<String> {
        if self.bits == 32 {
            return Ok(Ipv4Addr::from_bits(bits as u32).to_string());
        }
        let address = Ipv6Addr::from_bits(bits);
        require(address.to_ipv4_mapped().is_none(), Stop::Opaque).map(|()| address.to_string())
    }

    fn text<'p>(self) -> OrStop<Data<'p>> {
        Ok(Data::string(&format!("{}/{}", self.address(self.first)?, self.prefix)))
    }
}

pub fn cidrhost<'p>(call: &FunctionCall<'_, 'p>) -> OrStop<Data<'p>> {
    let (network, number) = (Network::parse(&call.text(0)?)?, call.integer(1)?);
    // A negative number counts from the end.
    let distance = if number < 0 { !number } else { number } as u128;
    require(distance <= network.host_mask(), Stop::Error)?;
    let host = if number < 0 { network.host_mask() - distance } else { distance };
    Ok(Data::string(&network.address(network.first | host)?))
}

pub fn cidrnetmask<'p>(call: &FunctionCall<'_, 'p>) -> OrStop<Data<'p>> {
    let network = Network::parse(&call.text(0)?)?;
    require(network.bits == 32, Stop::Error)?;
    Ok(Data::string(&network.address(!network.host_mask())?))
}

pub fn cidrsubnet<'p>(call: &FunctionCall<'_, 'p>) -> OrStop<Data<'p>> {
    let (network, number) = (Network::parse(&call.text(0)?)?, call.integer(2)?);
    let subnet = network.narrowed(call.integer(1)?)?;
    require(number >= 0, Stop::Opaque)?;
    require(number >> (subnet.prefix - network.prefix) == 0, Stop::Error)?;
    let offset = (number as u128).checked_shl(subnet.bits - subnet.prefix).unwrap_or(0);
    Network { first: subnet.first | offset, ..subnet }.text()
}

/// Each range reads only the sizes up to its own.
pub fn cidrsubnets<'p>(call: &FunctionCall<'_, 'p>) -> OrStop<Traced<'p>> {
    let network = Network::parse(&call.text(0)?)?;
    // Terraform's own arithmetic wraps round at the ends of the address space.
    require(network.first > 0 && network.prefix > 0, Stop::Opaque)?;
    let (mut last, mut reads, mut ranges) =
        (network.first - 1, call.arguments[0].trace.clone(), Vec::new());
    for position in 1..call.arguments.len() {
        require(call.integer(position)? > 0, Stop::Error)?;
        let size = network.narrowed(call.integer(position)?)?;
        let first = (last | size.host_mask()).checked_add(1).ok_or(Stop::Error)?;
        require(first <= network.first | network.host_mask(), Stop::Error)?;
        last = first | size.host_mask();
        reads = both(&reads, &call.arguments[position].trace);
        ranges
            .push(Traced::new(Network { first, ..size }.text()?, Trace::computed([reads.clone()])));
    }
    Ok(list(ranges, Trace::default(), || Ty::String))
}
