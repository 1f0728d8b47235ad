// The world as of the last snapshot. It notes poses in histories, and tells the picture what comes and goes, and when.
#nullable enable
using System;
using System.Collections.Generic;

namespace Kerf
{
    internal sealed class Mirror
    {
        private const int EntityBytes = 1024;

        private readonly Axes _axes;
        private readonly KerfWorld _world;
        private readonly SnapshotDecoder _decoder;
        private readonly List<long> _leaving = new();
        private readonly long _maxEntities;
        private double _rested, _horizon, _due;
        private long _number;
        private bool _reconnected, _jumped;

        public Mirror(Axes axes, KerfWorld world, long maxBytes) =>
            (_axes, _world, _decoder, Catalog, _maxEntities) =
                (axes, world, new SnapshotDecoder(maxBytes), new Catalog(maxBytes), maxBytes / EntityBytes);

        public Catalog Catalog { get; }

        public Dictionary<long, Entity> Entities { get; } = new();

        public long Tick { get; private set; }

        /// <summary>On a new connection. The entities stay until its first snapshot says otherwise.</summary>
        public void Restart()
        {
            Catalog.Clear();
            _reconnected = true;
        }

        /// <summary>For another world, in which the same ids mean other things.</summary>
        public void RemoveAll()
        {
            _due = double.NegativeInfinity;
            _leaving.AddRange(Entities.Keys);
            RemoveLeavers();
        }

        /// <summary>
        /// Nothing before <paramref name="horizon"/> will be drawn. After a jump, changes show at once.
        /// </summary>
        public void Apply(SnapshotMessage snapshot, double time, bool jumped, double horizon)
        {
            if (!snapshot.Full && (jumped || _reconnected))
                throw KerfException.Corrupt("a snapshot that should be full is not");
            _decoder.Decode(snapshot.Data ?? throw KerfException.Corrupt("a snapshot is not packed"), snapshot.Full);
            (_rested, _horizon, _jumped, Tick) = (Tick, horizon, jumped, snapshot.Tick);
            _due = jumped ? double.NegativeInfinity : Tick;
            _number++;
            if (jumped) _world.Times.Clear();
            _world.Times.Add(Tick, Tick, horizon)[0] = time;

            foreach (long id in _decoder.Removed)
                if (!jumped && Entities.GetValueOrDefault(id) is Body body) body.Coast(Tick, _rested, horizon);
            if (_reconnected) FindNamesakes();
            _leaving.AddRange(_decoder.Removed);
            _leaving.AddRange(snapshot.DroppedJoints);
            RemoveLeavers();
            foreach (Track track in _decoder.Changed) Place(track);
            foreach (KeyValuePair<long, Form> described in Catalog.Described)
                Redescribe(described.Key, described.Value);
            if (snapshot.Full) RemoveUnseen();
            Catalog.Finish(snapshot);
            _reconnected = false;
        }

        // A room that has lost its last ticks in a crash gives their ids out again, perhaps to another kind of entity.
        private void FindNamesakes()
        {
            foreach ((long id, Form form) in Catalog.Described)
                if (Entities.TryGetValue(id, out Entity? old) &&
                    old.Newest.Description.GetType() != form.Description.GetType())
                    _leaving.Add(id);
        }

        private static bool Fits(Form form, Track track) => track switch
        {
            BodyTrack => form.Description is BodyDescription,
            SoftTrack soft =>
                form.Description is SoftBodyDescription description && description.Particles == soft.Count,
            _ => form.Description is ProjectileDescription,
        };

        private static int WidthOf(Track track) => track switch
        {
            BodyTrack body => Body.PoseWidth * (1 + body.WheelCount),
            SoftTrack soft => 3 * soft.Count,
            _ => Projectile.Width,
        };

        private static bool IsEquipped(Form form, Track track) => form.History?.Width == WidthOf(track) &&
            (track is not BodyTrack body ||
                (body.IsCharacter == (form.Character != null) && body.IsVehicle == (form.Vehicle != null)));

        private static void Equip(Form form, Track track)
        {
            if (form.History?.Width != WidthOf(track))
                form.History =
                    new History(WidthOf(track), form.Description is not BodyDescription { Motion: "static" });
            if (track is not BodyTrack body) return;
            form.Character = body.IsCharacter ? new CharacterState() : null;
            form.Vehicle = body.IsVehicle ? new VehiclePose() : null;
            for (int i = 0; i < body.WheelCount; i++) form.Vehicle!.Wheels.Add(new WheelPose());
        }

        private void Place(Track track)
        {
            Entities.TryGetValue(track.Id, out Entity? entity);
            if (!Catalog.Described.Remove(track.Id, out Form? form)) form = entity?.Newest;
            else if (entity is Body or Projectile) form.History = entity.Newest.History;
            if (form == null || !Fits(form, track))
                throw KerfException.Corrupt($"entity {track.Id} is not as it was described");
            if (form != entity?.Newest || !IsEquipped(form, track))
            {
                form = form.Copy();
                Equip(form, track);
                entity = Adopt(track.Id, form);
            }
            if (_jumped) form.History!.Clear();
            Record(track, form, form.History!.Add(Tick, _rested, _horizon));
            entity.SeenIn = _number;
            _world.Wake(entity);
        }

        /// <summary>For what has a new description, and has not moved.</summary>
        private void Redescribe(long id, Form form)
        {
            Form? old = Entities.GetValueOrDefault(id)?.Newest;
            if (form.Description is not JointDescription)
            {
                if (old == null) return;
                if (form.Description is SoftBodyDescription soft && 3L * soft.Particles != old.History?.Width)
                    throw KerfException.Corrupt($"soft body {id} is not as it was described");
                (form.History, form.Character, form.Vehicle) = (old.History, old.Character, old.Vehicle);
            }
            if (Adopt(id, form) is BodyJoint joint) joint.SeenIn = _number;
        }

        private Entity Adopt(long id, Form form)
        {
            if (Entities.TryGetValue(id, out Entity? entity) &&
                entity.Newest.Description.GetType() != form.Description.GetType())
                throw KerfException.Corrupt($"entity {id} has changed its kind");
            if (entity == null && Entities.Count >= _maxEntities) throw KerfException.WorldTooLarge();
            Entities[id] = entity ??= form.Description switch
            {
                BodyDescription => new Body(id, form),
                SoftBodyDescription => new SoftBody(id, form, _axes),
                ProjectileDescription => new Projectile(id, form),
                _ => new BodyJoint(id, form, _world.Bodies),
            };
            entity.Newest = form;
            _world.Schedule(_due, entity, form);
            return entity;
        }

        private void Record(Track track, Form form, Span<double> row)
        {
            if (track is BodyTrack body)
            {
                for (int i = 0; i <= body.WheelCount; i++)
                {
                    _axes.Convert(body.Position(i)).Put(row, Body.PoseWidth * i);
                    _axes.Convert(body.Rotation(i)).Put(row, Body.PoseWidth * i + 3);
                }
                if (form.Character != null) body.Fill(form.Character, _axes);
                if (form.Vehicle != null) body.Fill(form.Vehicle);
            }
            else if (track is SoftTrack soft)
            {
                for (int i = 0; i < soft.Count; i++) _axes.Convert(soft.Position(i)).Put(row, 3 * i);
            }
            else if (track is ProjectileTrack projectile)
            {
                _axes.Convert(projectile.Position).Put(row, 0);
                _axes.Convert(projectile.Velocity).Put(row, 3);
            }
        }

        // Joints are in no snapshot, and are all described again only on a new connection.
        private void RemoveUnseen()
        {
            foreach (Entity entity in Entities.Values)
                if (entity.SeenIn != _number && (entity is not BodyJoint || _reconnected)) _leaving.Add(entity.Id);
            RemoveLeavers();
        }

        // A projectile goes with its last pose, rather than hang in the air until the next snapshot.
        private void RemoveLeavers()
        {
            foreach (long id in _leaving)
                if (Entities.GetValueOrDefault(id) is Projectile && Entities.Remove(id, out Entity? gone))
                    _world.Schedule(Math.Min(_due, _rested), gone, null);
            foreach (long id in _leaving)
                if (Entities.Remove(id, out Entity? gone)) _world.Schedule(_due, gone, null);
            _leaving.Clear();
        }
    }
}
