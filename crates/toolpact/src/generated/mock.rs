//! The state of a generated `Mock`.

use std::{
    any::Any,
    collections::HashMap,
    marker::PhantomData,
    sync::{Arc, Mutex},
};

use crate::{dispatch::locked, invocation::Invocation, tool_error::ToolError};

type Stub<C, A, R> = Box<dyn Fn(Invocation<'_, C>, A) -> R + Send + Sync>;

/// Stubs by method name, and the calls made. Clones share the calls.
pub struct Stubs<C, K> {
    stubs: HashMap<&'static str, Arc<dyn Any + Send + Sync>>,
    calls: Arc<Mutex<Vec<K>>>,
    context: PhantomData<fn(C)>,
}

impl<C: 'static, K: Clone> Stubs<C, K> {
    /// Sets what `method` does.
    pub fn with<A: 'static, R: 'static>(
        mut self,
        method: &'static str,
        stub: impl Fn(Invocation<'_, C>, A) -> R + Send + Sync + 'static,
    ) -> Self {
        let stub: Stub<C, A, R> = Box::new(stub);
        self.stubs.insert(method, Arc::new(stub));
        self
    }

    /// What the stub gives, if there is one.
    pub fn ask<A: 'static, R: 'static>(
        &self,
        method: &str,
        cx: Invocation<'_, C>,
        arguments: A,
    ) -> Option<R> {
        Some(self.stubs.get(method)?.downcast_ref::<Stub<C, A, R>>()?(
            cx, arguments,
        ))
    }

    /// Records a call and answers it.
    pub fn run<A: Clone + 'static, R: 'static>(
        &self,
        method: &str,
        call: fn(A) -> K,
        cx: Invocation<'_, C>,
        arguments: A,
    ) -> Result<R, ToolError> {
        locked(&self.calls).push(call(arguments.clone()));
        let missing = || {
            Err(format!("the mock has no stub for `{method}`; add one with `on_{method}`").into())
        };
        self.ask(method, cx, arguments).unwrap_or_else(missing)
    }

    /// The calls so far.
    pub fn calls(&self) -> Vec<K> {
        locked(&self.calls).clone()
    }
}

impl<C, K> Default for Stubs<C, K> {
    fn default() -> Self {
        Self {
            stubs: HashMap::new(),
            calls: Arc::default(),
            context: PhantomData,
        }
    }
}

impl<C, K> Clone for Stubs<C, K> {
    fn clone(&self) -> Self {
        Self {
            stubs: self.stubs.clone(),
            calls: self.calls.clone(),
            context: PhantomData,
        }
    }
}
