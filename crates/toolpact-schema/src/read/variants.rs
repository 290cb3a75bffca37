//! Finds the variant of a union that a value belongs to.

use super::{
    expectation::one_of,
    tree::{Checked, Mode, Outcome, RepairLevel, TreeReader},
};
use crate::{
    json::Json,
    rules::{ByAddress, Faults, Problem},
    schema::lowercase,
    shape::{ShapeId, ShapeRef, Tag, Union},
    types::Types,
};

/// A variant's index, and the value as that variant reads it.
type VariantMatch = (usize, Checked);

impl<'s> TreeReader<'s> {
    /// The variant that `value` belongs to, and its reading.
    pub(super) fn choose(
        &mut self,
        id: ShapeId,
        union: &'s Union,
        value: &Json,
    ) -> Outcome<'s, VariantMatch> {
        if let Some(index) = self.schema.only_variant_for(union, Types::of(value)) {
            let reading = self.read_keeping_type(union.variants[index].shape, value);
            return reading.map(|reading| (index, reading));
        }
        if let Some(outcome) = self.choices.get(&(id, ByAddress(value.clone()))) {
            return outcome.clone();
        }
        let outcome = self.try_variants(union, value);
        self.remember(id, value, &outcome);
        outcome
    }

    fn remember(&mut self, id: ShapeId, sent: &Json, outcome: &Outcome<'s, VariantMatch>) {
        // The repaired value is asked about again when it is decoded.
        if let Ok((index, reading)) = outcome
            && reading.repair_level != RepairLevel::Exact
        {
            let exact = Checked::new(reading.value.clone(), RepairLevel::Exact);
            self.choices
                .insert((id, ByAddress(reading.value.clone())), Ok((*index, exact)));
        }
        self.choices
            .insert((id, ByAddress(sent.clone())), outcome.clone());
    }

    /// The variant of a value that has been read.
    pub(super) fn variant_of(
        &mut self,
        id: ShapeId,
        union: &'s Union,
        value: &Json,
    ) -> Option<usize> {
        let only = self.schema.only_variant_for(union, Types::of(value));
        only.or_else(|| Some(self.choose(id, union, value).ok()?.0))
    }

    fn try_variants(&mut self, union: &'s Union, value: &Json) -> Outcome<'s, VariantMatch> {
        let candidates = self.candidates(union, value)?;
        let mut outcomes = Vec::new();
        for &index in &candidates {
            match self.read_keeping_type(union.variants[index].shape, value) {
                Ok(reading) if reading.repair_level == RepairLevel::Exact && !union.exclusive => {
                    return Ok((index, reading));
                }
                outcome => outcomes.push(outcome),
            }
        }
        self.least_repaired(union, value, &candidates, outcomes)
    }

    /// The variants worth trying: the one that the tag names, or else all that take the value's
    /// type.
    fn candidates(&self, union: &'s Union, value: &Json) -> Outcome<'s, Vec<usize>> {
        let by_type = || Ok(self.schema.variants_for(union, Types::of(value)).collect());
        let Some((tag, members)) = union.tag.as_ref().zip(value.as_object()) else {
            return by_type();
        };
        let sent = members.get(&tag.key);
        if sent.is_none_or(Json::is_null) && (!tag.required || self.has_aliases(union, tag)) {
            return by_type();
        }
        if let Some(index) = sent.and_then(|sent| tagged_variant(tag, sent.as_str()?)) {
            return Ok(vec![index]);
        }
        let expected = || one_of(tag.variants.keys());
        let problem = match sent {
            Some(_) => Problem::expected(expected),
            None => Problem::missing(expected),
        };
        Err(Faults::one(problem, sent.unwrap_or(&Json::Null)).under(&tag.key))
    }

    /// Whether a value may give the tag under another key.
    fn has_aliases(&self, union: &Union, tag: &Tag) -> bool {
        union.variants.iter().any(|variant| {
            let object = self.schema.shape(variant.shape).kind.as_object();
            object.is_some_and(|object| !object.fields[&tag.key].aliases.is_empty())
        })
    }

    /// Of the candidates that fit, the one that needed the least repair.
    fn least_repaired(
        &mut self,
        union: &'s Union,
        value: &Json,
        candidates: &[usize],
        outcomes: Vec<Outcome<'s>>,
    ) -> Outcome<'s, VariantMatch> {
        let tried = candidates.iter().zip(&outcomes);
        let fitting = tried.filter_map(|(index, outcome)| Some((*index, outcome.as_ref().ok()?)));
        let least = fitting.clone().min_by_key(|(_, read)| read.repair_level);
        let Some((index, best)) = least else {
            let attempts = outcomes.into_iter().filter_map(Result::err).collect();
            return Err(likeliest_faults(attempts, value));
        };
        if union.exclusive {
            let equally_repaired =
                fitting.filter(|(_, reading)| reading.repair_level == best.repair_level);
            let mut matching: Vec<_> = equally_repaired.map(|(index, _)| index).collect();
            if matching.len() == 1 && best.repair_level != RepairLevel::Exact {
                matching = candidates.to_vec();
                matching.retain(|other| {
                    *other == index || self.fits_as_it_is(&union.variants[*other], &best.value)
                });
            }
            if matching.len() > 1 {
                return Err(Faults::one(Problem::several_alternatives(matching), value));
            }
        }
        Ok((index, best.clone()))
    }

    /// Whether a repaired value fits another variant exactly. The second reader makes no repair
    /// that counts, so it needs no third.
    fn fits_as_it_is(&mut self, variant: &ShapeRef, repaired: &Json) -> bool {
        if self.is_second_reader {
            return false;
        }
        let new = || Box::new(Self::new(self.schema, Mode::Strict));
        let second_reader = self.second_reader.get_or_insert_with(new);
        second_reader.is_second_reader = true;
        let reading = second_reader.read_keeping_type(variant.shape, repaired);
        reading.is_ok_and(|reading| reading.repair_level == RepairLevel::Exact)
    }
}

fn tagged_variant(tag: &Tag, text: &str) -> Option<usize> {
    tag.variants.get(text).copied().or_else(|| {
        let mut alike = tag
            .variants
            .iter()
            .filter(|(name, _)| lowercase(name) == lowercase(text));
        let (_, index) = alike.next()?;
        alike.next().is_none().then_some(*index)
    })
}

/// The faults of the variant that came nearest, or of several if none stands out.
fn likeliest_faults<'s>(mut attempts: Vec<Faults<'s>>, value: &Json) -> Faults<'s> {
    let fewest = attempts.iter().map(|faults| faults.faulty_parts).min();
    attempts.retain(|faults| Some(faults.faulty_parts) == fewest);
    match <[_; 1]>::try_from(attempts) {
        Ok([only]) => only,
        Err(several) => Faults::one(Problem::no_alternative(&several), value),
    }
}
