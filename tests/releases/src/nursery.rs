//! A plant nursery's tools.

use std::{error::Error, fmt};

use toolpact::{Invocation, Output, ToolError};

pub mod tools {
    toolpact::include_tools!("nursery");
}

#[derive(Clone, Debug, PartialEq, Eq, serde::Deserialize, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Plant {
    Rose,
    Fern,
}

#[derive(Debug)]
pub struct NoWater;

impl fmt::Display for NoWater {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("valve 3 is shut")
    }
}

impl Error for NoWater {}

pub struct Nursery;

impl tools::Handler for Nursery {
    type Context = ();

    async fn plant_seedlings(
        &self,
        cx: Invocation<'_, ()>,
        args: tools::PlantSeedlingsArgs,
    ) -> Result<Output, ToolError> {
        let (plant, bed, count): (Plant, String, u8) = (args.plant, args.bed, args.count);
        cx.progress(1_usize, 2_usize, "digging");
        Ok(format!("{count} {plant:?} in {bed}").into())
    }

    fn water(&self, _: Invocation<'_, ()>, _: tools::WaterArgs) -> Result<Output, ToolError> {
        Err(NoWater.into())
    }
}
