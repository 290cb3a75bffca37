//! A contract's examples as cases, each with the declarations that the model gets for it.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use toolpact::{Provider, Registry, ToolCall};
use toolpact_contract::{
    Answer, Contract, Expectation, Message, Tool, providers, review::answer_line,
};
use toolpact_manifest::{deferred, hides_deferred_by_default};
use toolpact_schema::Json;

use super::{digest, history};
use crate::{
    arguments::{has_listed, normalized},
    exit::Failure,
    search::Search,
    stand_in,
};

/// One right answer. Without a tool, it is to call none.
#[derive(Clone, PartialEq)]
pub struct Expected {
    pub tool: Option<String>,
    pub arguments: Json,
    /// Whether only the listed arguments are compared, as for an entry of `cases`.
    pub is_partial: bool,
}

impl Expected {
    /// `sent` is a normalized call of `tool`.
    pub fn is_met_by(&self, tool: &Tool, sent: &Json) -> bool {
        if self.is_partial {
            return has_listed(tool, sent, &self.arguments);
        }
        normalized(tool, &self.arguments).as_ref() == Some(sent)
    }

    fn suits(&self, tool: &Tool) -> bool {
        if self.is_partial {
            let schema = &tool.arguments.compiled;
            return schema.read_partial(&self.arguments).is_ok();
        }
        normalized(tool, &self.arguments).is_some()
    }
}

/// [`Expected`] as it is stored.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct StoredExpected {
    pub tool: Option<String>,
    #[serde(default, skip_serializing_if = "Value::is_null")]
    pub arguments: Value,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub partial: bool,
}

/// One prompt with its right answers and the tool declarations that are sent with it.
pub struct Case {
    history: Vec<Message>,
    /// The history as the provider takes it.
    pub messages: Vec<Json>,
    pub prompt: String,
    /// One for each example with this prompt. Any of them is right.
    pub expected: Vec<Expected>,
    pub tools: Json,
    /// A digest of `tools` and `prompt`.
    pub shown: String,
}

impl Case {
    /// What tells it from another case with the same prompt.
    pub fn history_digest(&self) -> Option<String> {
        (!self.messages.is_empty()).then(|| digest(Json::from(self.messages.clone())))
    }

    pub fn stored_expected(&self) -> Vec<StoredExpected> {
        let stored = |expected: &Expected| {
            let mut arguments = expected.arguments.to_value();
            arguments.sort_all_objects();
            StoredExpected {
                tool: expected.tool.clone(),
                arguments,
                partial: expected.is_partial,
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
    pub provider: Provider,
    /// By the tool's name, in the order of `declared_tools`.
    declarations: IndexMap<String, Json>,
    search: Option<Search>,
    /// Answers look-ups.
    pub stand_in: Registry<()>,
    /// A digest of the rules by which answers are judged.
    pub rules: String,
    /// A digest of what the read-only tools and the search answer.
    pub look_ups: String,
}

impl Suite {
    pub fn new(contract: Contract, provider: Provider) -> Result<Self, Failure> {
        let refuse = |errors| stand_in::refusal(&contract, provider, errors);
        if !contract.providers.contains(&provider) {
            let mut errors = toolpact_contract::check_for_provider(&contract, provider);
            errors.retain(|found| found.is_error());
            if !errors.is_empty() {
                return Err(refuse(errors));
            }
        }
        let tools = || contract.declared_tools();
        let mut declarations = IndexMap::new();
        for tool in tools() {
            let declaration = providers::declaration(tool, provider).map_err(refuse)?;
            declarations.insert(tool.name.clone(), declaration);
        }
        let mut rules: Vec<_> = tools().map(|tool| tool.arguments.linked.clone()).collect();
        if let Some(search) = &contract.search {
            // The first request does not show what decides a search, or what follows one.
            let declarations = Json::array(declarations.values().cloned());
            rules.extend([search.limit.into(), declarations]);
        }
        let look_ups = look_ups_digest(&contract);
        rules.push(look_ups.as_str().into());
        Ok(Self {
            look_ups,
            stand_in: stand_in::registry(&contract, provider)?,
            declarations,
            rules: digest(Json::from(rules)),
            search: contract.search.as_ref().map(|_| Search::new(&contract)),
            provider,
            contract,
        })
    }

    pub fn tools(&self) -> &[Tool] {
        &self.contract.tools
    }

    pub fn tool(&self, name: &str) -> Option<&Tool> {
        let mut tools = self.contract.declared_tools();
        tools.find(|tool| tool.name == name || tool.aliases.iter().any(|alias| alias == name))
    }

    /// Each tool's name and a digest of its declaration, in order.
    pub fn digests(&self) -> impl Iterator<Item = (String, String)> {
        let declarations = self.declarations.iter();
        declarations.map(|(name, declaration)| (name.clone(), digest(declaration)))
    }

    /// In the order of their prompts, so that moving an example changes nothing.
    pub fn cases(&self) -> Vec<Case> {
        let mut cases = Vec::new();
        for ((prompt, history), expected) in self.right_answers() {
            cases.push(self.case(history, prompt, expected));
        }
        cases.sort_by_cached_key(|case| (case.prompt.clone(), case.history_digest()));
        cases
    }

    /// Whether `call` only reads, and is on the way to a call that `case` expects.
    pub fn is_look_up(&self, case: &Case, call: &ToolCall) -> bool {
        let mut expected = case.expected.iter().flat_map(|one| &one.tool).peekable();
        let tool = self.tool(call.tool()).filter(|tool| is_read_only(tool));
        expected.peek().is_some()
            && tool.is_some_and(|tool| expected.all(|name| *name != tool.name))
    }

    pub fn is_search(&self, call: &ToolCall) -> bool {
        self.tool(call.tool()).is_some_and(|tool| tool.is_search)
    }

    /// Adapts a case of a later contract to this one. It keeps the right answers that these tools
    /// accept. If there are none, as after a rename, this contract's own examples decide.
    pub fn counterpart(&self, later: &Case) -> Option<Case> {
        let accepted = |expected: &&Expected| match &expected.tool {
            Some(name) => self.tool(name).is_some_and(|tool| expected.suits(tool)),
            None => true,
        };
        let mut expected: Vec<_> = later.expected.iter().filter(accepted).cloned().collect();
        if expected.is_empty() {
            let question = (later.prompt.as_str(), later.history.as_slice());
            expected = self.right_answers().swap_remove(&question)?;
        }
        let has_called_tools = called_tools(&later.history).all(|name| self.tool(name).is_some());
        (has_called_tools && !self.tools().is_empty())
            .then(|| self.case(&later.history, &later.prompt, expected))
    }

    /// The right answers of the examples and the cases, by their prompt and its history.
    fn right_answers(&self) -> IndexMap<(&str, &[Message]), Vec<Expected>> {
        let mut all = IndexMap::<(&str, &[Message]), Vec<_>>::new();
        let mut add = |question, tool, arguments, is_partial| {
            all.entry(question).or_default().push(Expected {
                tool,
                arguments,
                is_partial,
            });
        };
        for tool in self.tools() {
            for example in &tool.examples {
                let prompt = example.prompt.as_deref().unwrap_or_default();
                let name = Some(tool.name.clone());
                add((prompt, &[]), name, example.arguments.clone(), false);
            }
        }
        for prompt in &self.contract.no_tool_prompts {
            add((prompt, &[]), None, Json::Null, false);
        }
        for case in &self.contract.cases {
            for Expectation { tool, arguments } in case.expected.iter().cloned() {
                let is_partial = tool.is_some();
                add((&case.prompt, &case.history), tool, arguments, is_partial);
            }
        }
        all.retain(|(prompt, _), _| !prompt.trim().is_empty());
        all
    }

    fn case(&self, history: &[Message], prompt: &str, expected: Vec<Expected>) -> Case {
        // A tool that the history has called has been found.
        let is_hidden =
            |tool: &&Tool| tool.is_deferred && called_tools(history).all(|name| *name != tool.name);
        let (hidden, shown): (Vec<_>, Vec<_>) = self.contract.declared_tools().partition(is_hidden);
        let declaration = |tool| self.declaration(tool, prompt, &expected);
        let mut tools = Vec::from_iter(shown.into_iter().map(declaration));
        if hides_deferred_by_default(self.provider) {
            let marked = |tool| deferred(self.provider, declaration(tool));
            tools.extend(hidden.into_iter().map(marked));
        }
        let tools = Json::from(tools);
        Case {
            shown: digest(Json::array([tools.clone(), prompt.into()])),
            history: history.to_vec(),
            messages: history::messages(&self.contract, &self.stand_in, self.provider, history),
            prompt: prompt.to_owned(),
            expected,
            tools,
        }
    }

    /// If `call` is a search, the tools that it finds, each with its declaration for `case`.
    pub fn search(&self, case: &Case, call: &ToolCall) -> Option<Vec<(String, Json)>> {
        let (search, settings) = self.search.as_ref().zip(self.contract.search.as_ref())?;
        if call.tool() != settings.tool.name {
            return None;
        }
        let schema = &settings.tool.arguments.compiled;
        let arguments = schema.read(call.arguments(), false).ok()?.arguments;
        let query = arguments.get("query")?.as_str()?;
        let found = search.find(&self.contract, query, settings.limit);
        let declared = found.into_iter().map(|(tool, _)| {
            let declaration = self.declaration(tool, &case.prompt, &case.expected);
            (tool.name.clone(), declaration)
        });
        Some(declared.collect())
    }

    /// The declaration without the examples that would give the answer away.
    fn declaration(&self, tool: &Tool, prompt: &str, expected: &[Expected]) -> Json {
        let mut examples = tool.examples.clone();
        examples.retain(|example| example.prompt.as_deref() != Some(prompt));
        for answer in expected {
            if answer.tool.as_ref() == Some(&tool.name) {
                let is_answer = |sent: Json| answer.is_met_by(tool, &sent);
                examples.retain(|one| !normalized(tool, &one.arguments).is_some_and(is_answer));
            }
        }
        if examples.len() == tool.examples.len() {
            return self.declarations[&tool.name].clone();
        }
        let tool = Tool {
            examples,
            ..tool.clone()
        };
        providers::declaration(&tool, self.provider).expect("it was declared with more examples")
    }
}

fn look_ups_digest(contract: &Contract) -> String {
    let mut facts = Vec::new();
    for tool in contract.tools.iter().filter(|tool| is_read_only(tool)) {
        facts.push(tool.name.clone());
        if let Some(returns) = &tool.returns {
            facts.push(returns.linked.to_string());
        }
        if let Some(limit) = &tool.max_result {
            facts.push(limit.bytes.to_string());
            facts.extend(limit.hint.clone());
        }
        for example in &tool.examples {
            let Some(answer) = &example.answer else {
                continue;
            };
            facts.extend([example.arguments.to_string(), answer_line(answer)]);
            if let Answer::Error(name, _) = answer {
                let error = contract.errors.iter().find(|error| error.name == *name);
                facts.extend(error.map(|error| error.text.clone()));
            }
        }
    }
    for tool in contract.tools.iter().filter(|tool| tool.is_deferred) {
        facts.push(tool.name.clone());
        facts.extend(tool.title.iter().chain(&tool.tags).cloned());
        let examples = tool.examples.iter();
        facts.extend(examples.filter_map(|example| example.prompt.clone()));
    }
    digest(Json::array(facts))
}

pub fn is_read_only(tool: &Tool) -> bool {
    let hints = tool.annotations.as_ref();
    hints.is_some_and(|hints| hints.is_set("readOnlyHint"))
}

fn called_tools(history: &[Message]) -> impl Iterator<Item = &String> {
    history.iter().filter_map(|message| match message {
        Message::Call { tool, .. } => Some(tool),
        Message::User(_) | Message::Assistant(_) => None,
    })
}
