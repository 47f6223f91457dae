//! `dev --demo`: a signing secret and a receiver, so that one pasted line shows a verified callback.

use std::net::SocketAddr;
use std::sync::Arc;

use anyhow::Context;
use axum::http::StatusCode;
use futures::FutureExt;
use ringback_core::accounts::{Rotation, Secret};
use ringback_core::id::AccountId;
use ringback_engine::{Engine, Error, IfInUse};
use ringback_local::Service;
use tokio::net::TcpListener;

use crate::listen;

/// The secrets of the default account and of its endpoints.
async fn secrets(engine: Engine) -> Result<Vec<Secret>, Error> {
    let account = engine.get_account(&AccountId::default()).await?;
    let vault = engine.vault().await?;
    let all = account.secrets.iter().chain(account.endpoints.values().map(|endpoint| &endpoint.secrets));
    Ok(all
        .map(|secrets| secrets.open(&account.id, engine.now(), vault))
        .collect::<Result<Vec<_>, _>>()?
        .concat())
}

/// Makes a signing secret if there is none, starts the receiver, and returns its address.
pub async fn start(service: &Service) -> anyhow::Result<SocketAddr> {
    let engine = service.app.engine.clone();
    let account = AccountId::default();
    if engine.get_signing_secret(&account).await?.is_none() {
        let rotation = Rotation { secret: None, overlap: Rotation::DEFAULT_OVERLAP };
        engine
            .rotate_signing_secret(&account, &rotation, IfInUse::Replace)
            .await
            .context("cannot store a signing secret")?;
    }

    // The usual port if it is free, so that jobs from an earlier run still find their receiver.
    let listener =
        TcpListener::bind(&[listen::DEFAULT_ADDRESS.parse()?, SocketAddr::from(([127, 0, 0, 1], 0))][..])
            .await?;
    let address = listener.local_addr()?;
    let current = Arc::new(move || secrets(engine.clone()).map(Result::unwrap_or_default).boxed());
    tokio::spawn(axum::serve(listener, listen::receiver(current, StatusCode::OK)).into_future());
    Ok(address)
}
