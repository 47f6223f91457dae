//! Reading counts.

use futures::future::{try_join, try_join_all};
use ringback_core::accounts::AccountIdentity;
use ringback_core::id::AccountId;
use ringback_core::stats::{History, HistoryOwner, HistoryRequest, OpenJobs};

use crate::{Engine, Error};

impl Engine {
    pub async fn get_stats(
        &self,
        account: &AccountId,
        request: HistoryRequest,
    ) -> Result<(OpenJobs, History), Error> {
        let open = async { Ok(self.store.count_open_jobs(account, self.now()).await?) };
        let history = async {
            let owner = HistoryOwner::Account(self.account(account).await?.identity());
            self.read_history(&[owner], request).await
        };
        try_join(open, history).await
    }

    /// The history of all accounts together, those that have been erased included.
    pub async fn get_deployment_history(&self, request: HistoryRequest) -> Result<History, Error> {
        let owners = [HistoryOwner::Account(AccountIdentity::default()), HistoryOwner::OtherAccounts];
        self.read_history(&owners, request).await
    }

    async fn read_history(&self, owners: &[HistoryOwner], request: HistoryRequest) -> Result<History, Error> {
        let mut history = History::new(request, self.now());
        let reads: Vec<_> = owners.iter().map(|owner| self.store.tallies(owner, history.range())).collect();
        for (hour, tally) in try_join_all(reads).await?.iter().flatten() {
            history.add(*hour, tally);
        }
        Ok(history)
    }
}
