//! Endpoints: where an account's events go.

use serde::{Deserialize, Serialize};

use super::{Event, EventPattern};
use crate::accounts::{Secret, SigningSecrets};
use crate::delivery::CallbackUrl;
use crate::id::{EndpointId, Entropy, Token};
use crate::stored::UnknownFields;
use crate::time::Instant;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Endpoint {
    pub id: EndpointId,
    pub url: CallbackUrl,
    pub events: Vec<EventPattern>,
    enabled: bool,
    pub description: Option<String>,
    pub secrets: SigningSecrets,
    /// A delivery is sent only while the endpoint has the epoch that the delivery was made under. Disabling the
    /// endpoint changes the epoch, which cancels all waiting deliveries without writing to them.
    pub(crate) epoch: Token,
    pub created_at: Instant,
    #[serde(flatten)]
    unknown: UnknownFields,
}

/// Changes to an endpoint. `None` leaves a field as it is.
pub struct EndpointPatch {
    pub url: Option<CallbackUrl>,
    pub events: Option<Vec<EventPattern>>,
    pub enabled: Option<bool>,
    pub description: Option<String>,
    pub clear: Vec<EndpointField>,
}

/// A part of an endpoint that a patch can remove or put back to its default.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EndpointField {
    Events,
    Description,
}

/// A whole endpoint, as a caller asks for it.
pub struct EndpointSpec {
    pub url: CallbackUrl,
    /// A secret to import in place of a generated one.
    pub secret: Option<Secret>,
    /// Applied on top of the defaults.
    pub options: EndpointPatch,
}

impl Endpoint {
    /// Builds the endpoint that `spec` asks for. One that replaces `old` keeps its creation time and, if it stays
    /// enabled, its waiting deliveries.
    pub fn new(
        id: EndpointId,
        spec: &EndpointSpec,
        secrets: SigningSecrets,
        old: Option<&Self>,
        now: Instant,
        entropy: &dyn Entropy,
    ) -> Self {
        let mut endpoint = Self {
            id,
            url: spec.url.clone(),
            events: vec![EventPattern::everything()],
            enabled: true,
            description: None,
            secrets,
            epoch: old.map_or_else(|| Token::new(entropy), |old| old.epoch.clone()),
            created_at: old.map_or(now, |old| old.created_at),
            unknown: old.map(|old| old.unknown.clone()).unwrap_or_default(),
        };
        endpoint.apply(&spec.options, entropy);
        endpoint
    }

    pub fn is_enabled(&self) -> bool {
        self.enabled
    }

    pub fn wants(&self, event: &Event) -> bool {
        let addressed = match &event.only_for {
            Some(id) => *id == self.id,
            None => self.events.iter().any(|pattern| pattern.matches(&event.name)),
        };
        self.enabled && addressed
    }

    pub fn apply(&mut self, patch: &EndpointPatch, entropy: &dyn Entropy) {
        for field in &patch.clear {
            match field {
                EndpointField::Events => self.events = vec![EventPattern::everything()],
                EndpointField::Description => self.description = None,
            }
        }
        if self.enabled && patch.enabled == Some(false) {
            self.epoch = Token::new(entropy);
        }
        self.enabled = patch.enabled.unwrap_or(self.enabled);
        self.url = patch.url.as_ref().unwrap_or(&self.url).clone();
        self.events = patch.events.as_ref().unwrap_or(&self.events).clone();
        self.description = patch.description.clone().or(self.description.take());
    }
}
