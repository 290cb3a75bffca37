//! A contract's examples as cases, each with the declarations that the model gets for it.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use toolpact::{Provider, ToolCall};
use toolpact_contract::{Contract, Diagnostic, Source, Tool, providers};
use toolpact_schema::{Json, deferred, hosted_search};

use super::{digest, judge::normalized};
use crate::{contract, exit::Failure, search::Search, terminal};

/// One right answer. Without a tool, it is to call none.
#[derive(Clone, PartialEq)]
pub struct Expected {
    pub tool: Option<String>,
    pub arguments: Json,
}

/// [`Expected`] as it is stored.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct StoredExpected {
    pub tool: Option<String>,
    #[serde(default, skip_serializing_if = "Value::is_null")]
    pub arguments: Value,
}

/// One prompt with its right answers and the tool declarations that are sent with it.
pub struct Case {
    pub prompt: String,
    /// One for each example with this prompt. Any of them is right.
    pub expected: Vec<Expected>,
    pub tools: Json,
    /// A digest of `tools` and `prompt`.
    pub shown: String,
}

impl Case {
    pub fn stored_expected(&self) -> Vec<StoredExpected> {
        let stored = |expected: &Expected| {
            let mut arguments = expected.arguments.to_value();
            arguments.sort_all_objects();
            StoredExpected {
                tool: expected.tool.clone(),
                arguments,
            }
        };
        let mut all: Vec<_> = self.expected.iter().map(stored).collect();
        all.sort_by_cached_key(|one| (one.tool.clone(), one.arguments.to_string()));
        all.dedup();
        all
    }
}

/// A contract as one provider receives it.
pub struct Suite {
    contract: Contract,
    provider: Provider,
    /// In the order of `declared_tools`.
    declarations: Vec<Json>,
    search: Option<Search>,
    positions: HashMap<String, usize>,
    /// A digest of the rules by which answers are judged.
    pub rules: String,
}

impl Suite {
    pub fn load(source: &Source, provider: Provider) -> Result<Self, Failure> {
        Self::new(contract::require(source)?, source, provider)
    }

    pub fn new(contract: Contract, source: &Source, provider: Provider) -> Result<Self, Failure> {
        let refuse = |diagnostics: Vec<Diagnostic>| {
            terminal::show(&diagnostics);
            Failure::new(format!("{} cannot be sent to `{provider}`", source.path()))
        };
        if !contract.providers.contains(&provider) {
            let mut errors = providers::check_for(&contract, provider);
            errors.retain(Diagnostic::is_error);
            if !errors.is_empty() {
                return Err(refuse(errors));
            }
        }
        let tools = || contract.declared_tools();
        let declarations = tools().map(|tool| providers::declaration(tool, provider));
        let positions = tools().enumerate().flat_map(|(index, tool)| {
            tool.aliases
                .iter()
                .chain([&tool.name])
                .map(move |name| (name.clone(), index))
        });
        let declarations: Vec<_> = declarations.collect::<Result<_, _>>().map_err(refuse)?;
        let mut rules: Vec<_> = tools().map(|tool| tool.arguments.linked.clone()).collect();
        if let Some(search) = &contract.search {
            // The first request does not show what decides a search, or what follows one.
            rules.extend([search.limit.into(), declarations.clone().into()]);
        }
        Ok(Self {
            declarations,
            positions: positions.collect(),
            rules: digest(Json::from(rules)),
            search: contract.search.as_ref().map(|_| Search::new(&contract)),
            provider,
            contract,
        })
    }

    pub fn provider(&self) -> Provider {
        self.provider
    }

    pub fn tools(&self) -> &[Tool] {
        &self.contract.tools
    }

    pub fn tool(&self, name: &str) -> Option<&Tool> {
        self.contract
            .declared_tools()
            .nth(*self.positions.get(name)?)
    }

    /// Each tool's name and a digest of its declaration, in order.
    pub fn digests(&self) -> impl Iterator<Item = (String, String)> {
        let names = self.contract.declared_tools().map(|tool| tool.name.clone());
        names.zip(self.declarations.iter().map(digest))
    }

    /// In the order of their prompts, so that moving an example changes nothing.
    pub fn cases(&self) -> Vec<Case> {
        let mut all: Vec<_> = self.examples().collect();
        all.sort_by_key(|(prompt, _)| *prompt);
        let case = |same: &[(&str, Expected)]| {
            let expected = same.iter().map(|(_, expected)| expected.clone());
            self.case(same[0].0, expected.collect())
        };
        all.chunk_by(|left, right| left.0 == right.0)
            .map(case)
            .collect()
    }

    /// Adapts a case of a later contract to this one. It keeps the right answers that these tools
    /// accept. If there are none, as after a rename, this contract's own examples decide.
    pub fn counterpart(&self, later: &Case) -> Option<Case> {
        let accepted = |expected: &&Expected| {
            expected.tool.as_ref().is_none_or(|name| {
                self.tool(name)
                    .is_some_and(|tool| normalized(tool, &expected.arguments).is_some())
            })
        };
        let mut expected: Vec<_> = later.expected.iter().filter(accepted).cloned().collect();
        if expected.is_empty() {
            let own = self.examples().filter(|(text, _)| *text == later.prompt);
            expected.extend(own.map(|(_, expected)| expected));
        }
        (!expected.is_empty() && !self.tools().is_empty())
            .then(|| self.case(&later.prompt, expected))
    }

    fn examples(&self) -> impl Iterator<Item = (&str, Expected)> {
        let calls = self.tools().iter().flat_map(|tool| {
            tool.examples.iter().filter_map(|example| {
                let expected = Expected {
                    tool: Some(tool.name.clone()),
                    arguments: example.arguments.clone(),
                };
                Some((example.prompt.as_deref()?, expected))
            })
        });
        let no_call = Expected {
            tool: None,
            arguments: Json::Null,
        };
        let prompts = self.contract.no_tool_prompts.iter();
        let others = prompts.map(move |prompt| (prompt.as_str(), no_call.clone()));
        calls
            .chain(others)
            .filter(|(prompt, _)| !prompt.trim().is_empty())
    }

    fn case(&self, prompt: &str, expected: Vec<Expected>) -> Case {
        let (later, first): (Vec<_>, Vec<_>) = self
            .contract
            .declared_tools()
            .partition(|tool| tool.is_deferred);
        let marked = later
            .into_iter()
            .filter(|_| hosted_search(self.provider).is_some());
        let tools = Json::array(
            first
                .into_iter()
                .chain(marked)
                .map(|tool| self.declaration(tool, prompt, &expected)),
        );
        Case {
            shown: digest(Json::array([tools.clone(), prompt.into()])),
            prompt: prompt.to_owned(),
            expected,
            tools,
        }
    }

    fn declaration(&self, tool: &Tool, prompt: &str, expected: &[Expected]) -> Json {
        let whole = || self.declarations[self.positions[&tool.name]].clone();
        let declaration = self
            .without_answers(tool, prompt, expected)
            .unwrap_or_else(whole);
        if tool.is_deferred {
            deferred(self.provider, declaration)
        } else {
            declaration
        }
    }

    /// If `call` is a search, the tools that it finds, each with its declaration for `case`.
    pub fn search(&self, case: &Case, call: &ToolCall) -> Option<Vec<(String, Json)>> {
        let (search, settings) = self.search.as_ref().zip(self.contract.search.as_ref())?;
        (call.tool() == settings.tool.name).then_some(())?;
        let arguments = settings
            .tool
            .arguments
            .compiled
            .read(call.arguments(), false)
            .ok()?
            .arguments;
        let found = search
            .find(
                &self.contract,
                arguments.get("query")?.as_str()?,
                settings.limit,
            )
            .into_iter();
        Some(
            found
                .map(|(tool, _)| {
                    (
                        tool.name.clone(),
                        self.declaration(tool, &case.prompt, &case.expected),
                    )
                })
                .collect(),
        )
    }

    /// The declaration without the examples that would give the answer away, if it has any.
    fn without_answers(&self, tool: &Tool, prompt: &str, expected: &[Expected]) -> Option<Json> {
        let answers: Vec<_> = expected
            .iter()
            .filter(|expected| expected.tool.as_ref() == Some(&tool.name))
            .map(|expected| normalized(tool, &expected.arguments))
            .collect();
        let kept = tool.examples.iter().filter(|example| {
            example.prompt.as_deref() != Some(prompt)
                && (answers.is_empty() || !answers.contains(&normalized(tool, &example.arguments)))
        });
        let examples: Vec<_> = kept.cloned().collect();
        (examples.len() < tool.examples.len()).then(|| {
            let tool = Tool {
                examples,
                ..tool.clone()
            };
            providers::declaration(&tool, self.provider)
                .expect("it was declared with more examples")
        })
    }
}
