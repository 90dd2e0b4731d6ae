//! Keeps connected nodes under one number, at a cost in step with the smaller side of a change.

/// The numbers that the two sides of a race bear while it runs.
const RACING: [u32; 2] = [u32::MAX, u32::MAX - 1];
/// The number of a node that has yet to be given one.
pub(super) const UNNUMBERED: u32 = u32::MAX - 2;

/// A graph whose nodes bear numbers.
pub(super) trait Numbered: Sized {
    type Node: Copy;

    fn number(&self, node: Self::Node) -> u32;
    fn set_number(&mut self, node: Self::Node, number: u32);
    fn for_neighbours(&mut self, node: Self::Node, visit: impl FnMut(&mut Self, Self::Node));

    /// Floods from two nodes in turns, each through those of its own number. If one side runs out
    /// before they meet, it gets its entry of `new`. Tells whether that happened. `sides` is scratch.
    fn race(
        &mut self,
        starts: [Self::Node; 2],
        new: [u32; 2],
        sides: &mut [Vec<Self::Node>; 2],
    ) -> bool {
        let old = starts.map(|node| self.number(node));
        (0..2).for_each(|side| self.claim(starts[side], RACING[side], &mut sides[side]));
        let mut turn = 0;
        let loser = loop {
            let side = turn % 2;
            let Some(&node) = sides[side].get(turn / 2) else { break Some(side) };
            if self.spread(node, old[side], &mut sides[side]) && old[0] == old[1] {
                break None;
            }
            turn += 1;
        };
        for (side, nodes) in sides.iter_mut().enumerate() {
            let number = if loser == Some(side) { new[side] } else { old[side] };
            nodes.drain(..).for_each(|node| self.set_number(node, number));
        }
        loser.is_some()
    }

    /// Gives a number to an unnumbered node, and to all the unnumbered ones that it is joined to.
    fn flood(&mut self, node: Self::Node, number: u32, stack: &mut Vec<Self::Node>) {
        self.claim(node, number, stack);
        while let Some(node) = stack.pop() {
            self.spread(node, UNNUMBERED, stack);
        }
    }

    /// Passes a node's number to its neighbours that bear `old`, and lists them. Tells whether any
    /// neighbour bears a third number.
    fn spread(&mut self, node: Self::Node, old: u32, claimed: &mut Vec<Self::Node>) -> bool {
        let (own, mut meets_another) = (self.number(node), false);
        self.for_neighbours(node, |graph, other| match graph.number(other) {
            number if number == old => graph.claim(other, own, claimed),
            number => meets_another |= number != own,
        });
        meets_another
    }

    fn claim(&mut self, node: Self::Node, number: u32, claimed: &mut Vec<Self::Node>) {
        self.set_number(node, number);
        claimed.push(node);
    }
}
