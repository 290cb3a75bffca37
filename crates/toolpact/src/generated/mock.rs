//! The state of a generated `Mock`.

use std::{
    any::Any,
    collections::HashMap,
    marker::PhantomData,
    sync::{Arc, Mutex},
};

use crate::{
    approval::Approval,
    dispatch::locked,
    invocation::Invocation,
    tool_error::ToolError,
    typed_call::{Calls, read_call},
};

type Stub<C, A, R> = Box<dyn Fn(Invocation<'_, C>, A) -> R + Send + Sync>;

/// Gives a call as often as it is asked, unless it can be neither cloned nor read again.
type Copier<K> = Box<dyn Fn() -> Option<K> + Send>;

/// A method's arguments. Method lookup picks `CopyByClone` if they are `Clone`, which an own type need not be.
pub struct Original<'a, A>(pub &'a A);

#[allow(missing_docs)]
pub trait CopyByClone<A> {
    fn copier<K: 'static, C>(
        &self,
        variant: fn(A) -> K,
        cx: Invocation<'_, C>,
        tool: usize,
    ) -> Copier<K>;
}

#[allow(missing_docs)]
pub trait CopyByReading<A> {
    fn copier<K: Calls, C>(
        &self,
        variant: fn(A) -> K,
        cx: Invocation<'_, C>,
        tool: usize,
    ) -> Copier<K>;
}

impl<A: Clone + Send + 'static> CopyByClone<A> for Original<'_, A> {
    fn copier<K: 'static, C>(
        &self,
        variant: fn(A) -> K,
        _: Invocation<'_, C>,
        _: usize,
    ) -> Copier<K> {
        let arguments = self.0.clone();
        Box::new(move || Some(variant(arguments.clone())))
    }
}

impl<A> CopyByReading<A> for &Original<'_, A> {
    fn copier<K: Calls, C>(&self, _: fn(A) -> K, cx: Invocation<'_, C>, tool: usize) -> Copier<K> {
        let source = cx
            .dispatch()
            .map(|dispatch| (dispatch.schema.clone(), dispatch.arguments.to_owned()));
        Box::new(move || {
            let (schema, text) = source.as_ref()?;
            read_call(schema, false, tool, text, None).ok()
        })
    }
}

/// What the stub of an approval rule may give.
#[allow(missing_docs)]
pub trait IntoRuling {
    fn into_ruling(self) -> Result<Approval, ToolError>;
}

impl<T: Into<Approval>> IntoRuling for T {
    fn into_ruling(self) -> Result<Approval, ToolError> {
        Ok(self.into())
    }
}

impl IntoRuling for Result<Approval, ToolError> {
    fn into_ruling(self) -> Self {
        self
    }
}

/// Stubs by method name, and the calls made. Clones share the calls.
pub struct Stubs<C, K> {
    stubs: HashMap<&'static str, Arc<dyn Any + Send + Sync>>,
    calls: Arc<Mutex<Vec<Copier<K>>>>,
    context: PhantomData<fn(C)>,
}

impl<C: 'static, K> Stubs<C, K> {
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
    pub fn run<A: 'static, R: 'static>(
        &self,
        method: &str,
        call: Copier<K>,
        cx: Invocation<'_, C>,
        arguments: A,
    ) -> Result<R, ToolError> {
        locked(&self.calls).push(call);
        let missing = || {
            Err(format!("the mock has no stub for `{method}`; add one with `on_{method}`").into())
        };
        self.ask(method, cx, arguments).unwrap_or_else(missing)
    }

    /// The calls so far. To leave one out would let a test pass that should fail.
    #[track_caller]
    pub fn calls(&self) -> Vec<K> {
        let calls: Option<_> = locked(&self.calls).iter().map(|copier| copier()).collect();
        calls.expect(
            "the mock cannot list a call whose arguments are not `Clone` unless a registry made it",
        )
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
