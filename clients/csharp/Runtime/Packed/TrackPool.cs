// Makes tracks, and keeps those that have left for the next that enter. So crossing a tile's border makes no garbage.
#nullable enable
using System.Collections.Generic;

namespace Kerf
{
    /// <summary>
    /// What the start of a whole track says. Tracks with the same layout can stand in for each other.
    /// </summary>
    internal readonly struct TrackLayout
    {
        public const int Body = 0, SoftBody = 1, Projectile = 2;
        private const int MaxWheels = 64, PoseBytes = 1024, ParticleBytes = 256;

        public readonly int Kind;
        public readonly int Count; // of wheels or particles
        public readonly bool IsCharacter, IsVehicle;

        public TrackLayout(BitReader bits)
        {
            long kind = bits.Number();
            BitReader.Expect(kind <= Projectile, "an unknown kind of track");
            (Kind, IsCharacter, IsVehicle) = ((int)kind, kind == Body && bits.Flag(), kind == Body && bits.Flag());
            Count = kind == SoftBody ? bits.Count() : IsVehicle ? (int)BitReader.Bounded(bits.Number(), MaxWheels) : 0;
        }

        /// <summary>About how many bytes such a track takes, with the entity that shows it.</summary>
        public long Size => PoseBytes + (long)Count * (Kind == SoftBody ? ParticleBytes : PoseBytes);

        public long Key => 16L * Count + 4 * Kind + (IsCharacter ? 2 : 0) + (IsVehicle ? 1 : 0);
    }

    internal sealed class TrackPool
    {
        private const long MostSpareBytes = 64 << 20;

        private readonly Dictionary<long, Stack<Track>> _spare = new();
        private long _spareBytes;

        public Track Take(TrackLayout layout)
        {
            if (_spare.TryGetValue(layout.Key, out Stack<Track>? alike) && alike.Count > 0)
            {
                _spareBytes -= layout.Size;
                return alike.Pop();
            }
            return layout.Kind switch
            {
                TrackLayout.Body => new BodyTrack(layout),
                TrackLayout.SoftBody => new SoftTrack(layout),
                _ => new ProjectileTrack(layout),
            };
        }

        public void Give(Track track)
        {
            if (_spareBytes > MostSpareBytes)
            {
                _spare.Clear();
                _spareBytes = 0;
            }
            if (!_spare.TryGetValue(track.Layout.Key, out Stack<Track>? alike))
                _spare[track.Layout.Key] = alike = new();
            alike.Push(track);
            _spareBytes += track.Layout.Size;
        }
    }
}
