//! One step: perform the actions, then land their effects.

use super::Engine;
use super::action::{Effect, Target, perform};
use super::compile::operate;
use super::machine::{Word, decode, decode_letter};
use super::reader::{Part, Stale};
use crate::chance::Random;
use crate::limits::{self, Limit};
use crate::program::{Label, Owner};
use crate::semantics::{Application, Change, Event, Origin, Place, RunError, Scope, check_clashes};
use crate::value::{Fault, Vertex};

impl Engine<'_> {
    /// Lists the effects of the applications, which all read the present state.
    #[inline(always)]
    pub(super) fn prepare(&mut self, applications: &[Application], random: &mut Random) -> Result<(), RunError> {
        let Engine { plan, machine, effects, .. } = self;
        effects.clear();
        for application in applications {
            let body = &plan.bodies[application.rule];
            if let (Some(channel), Some(receive)) = (machine.enter(application, body.receive.as_ref()), &body.receive) {
                effects.list.push(Effect::Receive { sender: machine.bound(receive.sender), channel: channel as u32 });
            }
            if body.is_random {
                machine.drawing_from(random, |machine| perform(&body.acts, machine, effects));
            } else {
                perform(&body.acts, machine, effects);
            }
            machine.checked(()).map_err(|fault| origin(application).blame(fault))?;
            effects.ends.push(effects.list.len());
        }
        if applications.len() > 1 && plan.writes_beyond_centre {
            let writes = effects.with_causes().filter_map(|(cause, effect)| match effect {
                Effect::Write { target, row, .. } => {
                    Some((cause, Place { owner: target.owner, row, variable: target.variable() }))
                }
                _ => None,
            });
            check_clashes(applications, writes)?;
        }
        Ok(())
    }

    /// Lands the prepared effects in order, and returns how many messages were sent.
    #[inline(always)]
    pub(super) fn land(
        &mut self,
        applications: &[Application],
        mut changes: Option<&mut Vec<Change<f64>>>,
    ) -> Result<u64, RunError> {
        let (mut sent, mut position) = (0, 0);
        for (cause, application) in applications.iter().enumerate() {
            while position < self.effects.ends[cause] {
                let landed = match self.effects.list[position] {
                    Effect::Write { target, row, word } => self.write(target, row, word).map(|(old, new)| {
                        if let Some(changes) = changes.as_mut().filter(|_| old != new) {
                            changes.push(Change { cause, event: write_event(target, row, old, new) });
                        }
                    }),
                    effect => {
                        sent += u64::from(matches!(effect, Effect::Send { .. }));
                        if let Some(changes) = &mut changes {
                            changes.extend(
                                self.letter_event(effect, application.centre()).map(|event| Change { cause, event }),
                            );
                        }
                        self.carry(effect, application.centre())
                    }
                };
                landed.map_err(|fault| origin(application).blame(fault))?;
                position += 1;
            }
        }
        Ok(sent)
    }

    /// Returns the old word and the new.
    #[inline(always)]
    fn write(&mut self, target: Target, row: u32, word: Word) -> Result<(Word, Word), Fault> {
        let Engine { plan, machine, ripple, .. } = self;
        let cell = target.cell as usize;
        let old = machine.rows(target.owner).get(row, cell);
        let new = match target.operator {
            Some(operator) => operate(machine, operator, target.ty, old, word),
            None => word,
        };
        machine.checked(())?;
        match (target.owner, target.variable()) {
            _ if old == new => {}
            (Owner::Vertex, None) => ripple.relabel(plan, machine, row, old as Label, new as Label),
            (Owner::Vertex, Some(_)) => ripple.assign(plan, machine, row, cell, new),
            (Owner::Edge, _) => ripple.write_edge(plan, machine, row, cell, new),
        }
        Ok((old, new))
    }

    /// Takes a letter from its channel or adds one, and wakes the rules that read the oldest.
    fn carry(&mut self, effect: Effect, centre: Vertex) -> Result<(), Fault> {
        let channels = &mut self.machine.channels;
        match effect {
            Effect::Receive { sender, channel } => {
                let taken = channels.oldest_kind(channel as usize);
                channels.pop(channel as usize);
                let next = channels.oldest_kind(channel as usize);
                [taken, next].into_iter().flatten().for_each(|message| self.wake_receivers(message, sender, centre));
            }
            Effect::Send { receiver, channel, message, fields } => {
                if channels.pending(None) >= limits::UNREAD as u64 {
                    return Err(Limit::Unread.into());
                }
                let (channel, message) = (channel as usize, message as usize);
                let is_oldest = channels.oldest_kind(channel).is_none();
                let count = self.plan.instance.program.messages[message].fields.len();
                channels.push(channel, message, &self.effects.fields[fields as usize..][..count]);
                if is_oldest {
                    self.wake_receivers(message, centre, receiver);
                }
            }
            Effect::Write { .. } => {}
        }
        Ok(())
    }

    fn wake_receivers(&mut self, message: usize, sender: Vertex, receiver: Vertex) {
        let label = self.machine.label(receiver);
        for &unit in &self.plan.receivers[message] {
            let rule = &self.plan.rematched[unit];
            if rule.admits(label) {
                let towards = rule.is_divided_by_sender().then_some(sender);
                self.ripple.walker.stale.push(Stale {
                    centre: receiver,
                    unit: unit as u32,
                    part: Part::Matches,
                    towards,
                });
            }
        }
    }

    #[cold]
    fn letter_event(&self, effect: Effect, centre: Vertex) -> Option<Event<f64>> {
        let program = self.plan.instance.program;
        match effect {
            Effect::Receive { sender, channel } => {
                let (message, fields) = self.machine.channels.letters(channel as usize).next()?;
                Some(Event::Received { sender, receiver: centre, letter: decode_letter(program, message, fields) })
            }
            Effect::Send { receiver, message, fields, .. } => {
                let letter = decode_letter(program, message as usize, &self.effects.fields[fields as usize..]);
                Some(Event::Sent { sender: centre, receiver, letter })
            }
            Effect::Write { .. } => None,
        }
    }
}

fn origin(application: &Application) -> Origin {
    Origin::Action(application.rule, application.centre())
}

#[cold]
fn write_event(target: Target, row: u32, old: Word, new: Word) -> Event<f64> {
    let Target { owner, ty, .. } = target;
    match target.variable() {
        None => Event::Relabelled { owner, row, from: old as Label, to: new as Label },
        Some(variable) => Event::Assigned { owner, row, variable, from: decode(old, ty), to: decode(new, ty) },
    }
}
