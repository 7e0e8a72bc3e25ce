//! The least of a set of numbered values, any of which can change.

/// A binary tree with a leaf for each number, in which a node holds the lesser of its children.
///
/// A change takes logarithmic time, and allocates only for a number higher than any before.
#[derive(Debug)]
pub(super) struct Tournament<T> {
    /// The root is at 1, the children of `n` at `2n` and `2n + 1`, and the leaves in the upper half.
    nodes: Vec<Option<(T, usize)>>,
}

impl<T: Copy + Ord> Tournament<T> {
    pub(super) fn new() -> Self {
        Self { nodes: vec![None; 2] }
    }

    /// The least value, and its number.
    pub(super) fn first(&self) -> Option<(T, usize)> {
        self.nodes[1]
    }

    /// The value with this number.
    pub(super) fn get(&self, number: usize) -> Option<T> {
        self.nodes.get(self.nodes.len() / 2 + number)?.map(|(value, _)| value)
    }

    /// Replaces or removes the value with this number.
    pub(super) fn set(&mut self, number: usize, value: Option<T>) {
        if number >= self.nodes.len() / 2 {
            let leaves = self.nodes.split_off(self.nodes.len() / 2);
            self.nodes = vec![None; 2 * (number + 1).next_power_of_two()];
            for (value, number) in leaves.into_iter().flatten() {
                self.set(number, Some(value));
            }
        }
        let mut node = self.nodes.len() / 2 + number;
        self.nodes[node] = value.map(|value| (value, number));
        while node > 1 {
            node /= 2;
            self.nodes[node] = match (self.nodes[2 * node], self.nodes[2 * node + 1]) {
                (Some(left), Some(right)) => Some(left.min(right)),
                (left, right) => left.or(right),
            };
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_is_the_least_while_values_come_change_and_go() {
        let (mut tournament, mut values) = (Tournament::new(), [None; 70]);
        for round in 0..5_000_u64 {
            let random = round.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32;
            let number = (random % (1 + round / 3).min(70)) as usize;
            values[number] = (random % 11 > 3).then_some(random % 97);
            tournament.set(number, values[number]);
            assert_eq!([tournament.get(number), tournament.get(70)], [values[number], None]);
            let present = values.iter().zip(0..).filter_map(|(&it, number)| Some((it?, number)));
            assert_eq!(tournament.first(), present.min(), "in round {round}");
        }
    }
}
