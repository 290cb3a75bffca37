//! The run time's tool search, over the tools of a contract.

use toolpact::__adapter::{SearchIndex, Searchable};
use toolpact_contract::{Contract, Tool};

pub struct Search {
    /// The positions in the contract of the tools in `index`.
    positions: Vec<usize>,
    index: SearchIndex,
}

impl Search {
    /// Of the deferred tools. If there are none, of all tools, to show what deferring them would give.
    pub fn new(contract: &Contract) -> Self {
        let is_searched =
            |position: &usize| contract.tools[*position].is_deferred || contract.search.is_none();
        let positions: Vec<_> = (0..contract.tools.len()).filter(is_searched).collect();
        let tools = positions.iter().map(|position| &contract.tools[*position]);
        let index = SearchIndex::new(tools.map(|tool| {
            let prompts = tool.examples.iter().flat_map(|example| &example.prompt);
            Searchable {
                name: &tool.name,
                title: tool.title.as_deref(),
                description: &tool.description,
                tags: &tool.tags,
                prompts: prompts.map(String::as_str).collect(),
                arguments: tool.arguments.linked.clone(),
            }
        }));
        Self { positions, index }
    }

    /// The best matches with their scores. `contract` is the one that this was made from.
    pub fn find<'a>(
        &self,
        contract: &'a Contract,
        query: &str,
        limit: usize,
    ) -> Vec<(&'a Tool, f64)> {
        let best = self.index.search(query).into_iter().take(limit);
        best.map(|(index, score)| (&contract.tools[self.positions[index]], score))
            .collect()
    }
}
