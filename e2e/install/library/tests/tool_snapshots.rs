toolpact::snapshot_tools!("tools", "billing");
