//! A model's final answer, as one of a contract's `outputs`.

use std::{any::TypeId, error::Error, fmt, sync::Arc};

use serde_json::Value;
use toolpact_manifest::{Provider, Spec, has_output_format, output_format};
use toolpact_schema::{
    ArgumentError, MAX_ARGUMENT_BYTES, check_size,
    decode::{Slot, Token},
    type_mismatch_error,
};

use super::{
    bind::bound,
    conversation::Conversation,
    declarations::{declaration, parsed},
    errors::{RegistryError, invalid_declaration},
    info::ToolInfo,
};

/// A type that a contract lists under `outputs`.
#[diagnostic::on_unimplemented(message = "`{Self}` is not listed under `outputs` in its contract")]
pub trait FinalAnswer: Sized {
    /// The contract's `Call`, which its variables are bound to.
    type Call: 'static;
    /// The strict tool that takes this type.
    fn spec() -> &'static Arc<Spec>;
    /// Decodes the whole answer.
    fn decode(token: Token<'_>) -> Option<Self>;
}

/// Why [`Conversation::read_output`] gave no value.
#[derive(Debug)]
#[non_exhaustive]
pub enum OutputError {
    /// The answer does not meet the contract. `Display` is the text with which to ask the model again.
    Invalid(ArgumentError),
    /// The application has not bound the variables that the type needs.
    Registry(RegistryError),
}

impl<C> Conversation<C> {
    /// The part of a request that makes `provider` answer with a `T`. It is the value of OpenAI's
    /// `response_format` or `text.format`, Anthropic's `output_config.format`, Gemini's `generationConfig`,
    /// Bedrock's `outputConfig.textFormat` or Ollama's `format`.
    pub fn output_format<T: FinalAnswer>(
        &self,
        provider: Provider,
    ) -> Result<Value, RegistryError> {
        if !has_output_format(provider) {
            return Err(RegistryError::NoOutputFormat { provider });
        }
        let output = self.output::<T>()?;
        let declaration = parsed(&declaration(provider, &output)?);
        let format = output_format(provider, output.name(), declaration);
        Ok(format.unwrap_or_default().to_value())
    }

    /// Reads the text of the model's last turn as a `T`, with the repairs and the defaults that a call gets.
    pub fn read_output<T: FinalAnswer>(&self, text: &str) -> Result<T, OutputError> {
        let output = self.output::<T>().map_err(OutputError::Registry)?;
        check_size(text, MAX_ARGUMENT_BYTES).map_err(OutputError::Invalid)?;
        // A call without arguments stands for `{}`, but a turn without text is no answer.
        let text = if matches!(text.trim(), "" | "null") {
            "\"\""
        } else {
            text
        };
        let mut slot = AnswerSlot(None);
        let filled = output.arguments().fill(text, false, &mut slot, None);
        let answer = filled.and_then(|_| slot.0.ok_or_else(type_mismatch_error));
        answer.map_err(OutputError::Invalid)
    }

    /// The output, with the values that the registry has for its contract.
    fn output<T: FinalAnswer>(&self) -> Result<ToolInfo, RegistryError> {
        let mut output = ToolInfo::unregistered(T::spec().clone());
        if output.spec.variables.is_empty() {
            return Ok(output);
        }
        let mut prefixes = Vec::new();
        let mut copies = Vec::new();
        for ((call_type, prefix), values) in &self.registry.variables {
            if *call_type == TypeId::of::<T::Call>() {
                prefixes.push(prefix.clone());
                copies.push(values);
            }
        }
        if let Some(values) = copies.first() {
            if copies.iter().any(|other| other != values) {
                return Err(RegistryError::WhichCopy { prefixes });
            }
            output.bound = Some(Arc::new(bound(&output, values)?));
        }
        output.check_bound()?;
        if output.is_withdrawn() {
            return Err(invalid_declaration(
                output.name(),
                "it requires a value of a list that is empty",
            ));
        }
        Ok(output)
    }
}

struct AnswerSlot<T>(Option<T>);

impl<T: FinalAnswer> Slot for AnswerSlot<T> {
    fn fill(&mut self, token: Token<'_>) -> Option<()> {
        self.0 = Some(T::decode(token)?);
        Some(())
    }
}

impl fmt::Display for OutputError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let error = match self {
            Self::Invalid(error) => error,
            Self::Registry(error) => return error.fmt(f),
        };
        f.write_str("Invalid answer. Answer again, with JSON alone.")?;
        for fault in error.faults() {
            let fault = fault.to_string();
            let fault = fault.replacen("the arguments are", "the answer is", 1);
            write!(f, "\n- {fault}")?;
        }
        Ok(())
    }
}

impl Error for OutputError {}
