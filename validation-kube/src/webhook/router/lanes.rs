//! Each kind waits in a lane of its own, so that a slow one holds up no other.

use std::time::Duration;

use super::room::{Place, Room};
use super::task::Task;
use super::workers::Workers;
use crate::Scheme;

/// The bodies that a lane holds, waiting or at work. Each counts for at least the second figure.
const QUEUE_BYTES: usize = 128 << 20;
const MIN_QUEUED_BYTES: usize = 128 << 10;

/// Reviews of up to this weight are only counted, and never wait behind heavier ones.
const LIGHT_WEIGHT: usize = 1 << 20;
const LIGHT_REVIEWS: usize = 32;

/// Heavier ones share a budget, of which a lane gets half.
const LANE_WEIGHT: usize = 96 << 20;
const SHARED_WEIGHT: usize = 2 * LANE_WEIGHT;

pub(super) struct Lanes {
    lanes: Vec<Lane>,
    shared: Room,
    light_workers: Workers,
    /// The allocator keeps what a thread has freed, so few threads should ever see a heavy review.
    heavy_workers: Workers,
}

/// Leave to parse and judge one review.
pub(super) struct Turn<'a> {
    pub places: (Place, Option<Place>),
    pub workers: &'a Workers,
}

pub(super) struct Lane {
    task: Task,
    /// The position in the scheme of the kind's first version. What no kind claims has none.
    kind: Option<usize>,
    pub name: String,
    queue: Room,
    light: Room,
    heavy: Room,
}

impl Lanes {
    /// Conversions have their own lanes, since a review that reads an object may wait for one.
    pub fn new(scheme: &Scheme) -> Self {
        let lane = |task: Task, kind: Option<usize>| Lane {
            task,
            kind,
            name: format!(
                "{task} {}",
                kind.map_or("unknown kinds", |it| &scheme.kinds()[it].gvk().kind)
            ),
            queue: Room::new(QUEUE_BYTES),
            light: Room::new(LIGHT_REVIEWS),
            heavy: Room::new(LANE_WEIGHT),
        };
        let kinds = (0..scheme.kinds().len()).map(Some).chain([None]);
        let lanes = kinds.flat_map(|kind| Task::ALL.map(|task| lane(task, kind))).collect();
        Self {
            lanes,
            shared: Room::new(SHARED_WEIGHT),
            light_workers: Workers::new(),
            heavy_workers: Workers::new(),
        }
    }

    pub fn of(&self, task: Task, kind: Option<usize>) -> &Lane {
        let lane = self.lanes.iter().find(|lane| (lane.task, lane.kind) == (task, kind));
        lane.expect("each task has a lane for each kind")
    }

    /// Waits until a review of this weight may be parsed and judged.
    pub async fn turn(&self, lane: &Lane, weight: usize) -> Turn<'_> {
        if weight <= LIGHT_WEIGHT {
            return Turn {
                places: (lane.light.enter(1).await, None),
                workers: &self.light_workers,
            };
        }
        let in_lane = lane.heavy.enter(weight).await;
        let shared = self.shared.enter(in_lane.num_permits()).await;
        Turn { places: (in_lane, Some(shared)), workers: &self.heavy_workers }
    }

    /// The names of the lanes in which no review could start for this long.
    #[cfg_attr(not(feature = "server"), allow(dead_code))]
    pub fn stuck(&self, patience: Duration) -> Vec<&str> {
        let lanes = self.lanes.iter();
        let stuck = lanes.filter(|it| it.light.is_stuck(patience) || it.heavy.is_stuck(patience));
        let shared = self.shared.is_stuck(patience).then_some("large reviews");
        stuck.map(|lane| lane.name.as_str()).chain(shared).collect()
    }
}

impl Lane {
    /// A place in the queue, unless it is full. Waiting for one would hold up the intake.
    pub fn join(&self, body: &[u8]) -> Option<Place> {
        self.queue.try_enter(body.len().max(MIN_QUEUED_BYTES))
    }
}
