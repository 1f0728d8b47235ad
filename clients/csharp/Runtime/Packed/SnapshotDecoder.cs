// Follows a subscription's streams through its packed snapshots.
#nullable enable
using System;
using System.Collections.Generic;

namespace Kerf
{
    internal sealed class SnapshotDecoder
    {
        private const int StreamBytes = 128, IdBytes = 16, MostSpareStreams = 256;

        private readonly BitReader _bits = new();
        private readonly Dictionary<long, List<Track>> _streams = new();
        private readonly List<(long Stream, bool Keyframe)> _blocks = new();
        private readonly Stack<List<Track>> _spareStreams = new();
        private readonly TrackPool _pool = new();
        private readonly long _maxBytes;
        private long _size;

        public SnapshotDecoder(long maxBytes) => _maxBytes = maxBytes;

        /// <summary>
        /// The entities that the last snapshot took out of the picture, before it put in those below.
        /// </summary>
        public List<long> Removed { get; } = new();

        /// <summary>The tracks that stepped or entered in it.</summary>
        public List<Track> Changed { get; } = new();

        /// <summary>After an error, it is of no more use.</summary>
        public void Decode(ArraySegment<byte> data, bool full)
        {
            if (full)
            {
                foreach (List<Track> tracks in _streams.Values) Release(tracks);
                _streams.Clear();
            }
            Removed.Clear();
            Changed.Clear();
            _blocks.Clear();
            _bits.Start(data);
            for (long left = ReadIdCount(), id = 0; left > 0; left--) Removed.Add(id = _bits.IdAfter(id));
            for (long left = ReadIdCount(), id = 0; left > 0; left--) Close(id = _bits.IdAfter(id));
            for (long left = ReadIdCount(), id = 0; left > 0; left--)
                _blocks.Add((id = _bits.IdAfter(id), _bits.Flag()));
            _bits.Align();
            foreach ((long id, bool keyframe) in _blocks)
            {
                if (keyframe) Open(id);
                BitReader.Expect(_streams.TryGetValue(id, out List<Track>? tracks), "a block of an unknown stream");
                ReadLeavers(tracks!);
                ReadRuns(tracks!);
                ReadComers(tracks!);
                _bits.Align();
            }
        }

        private int ReadIdCount() =>
            _bits.Count() is var count && count <= _maxBytes / IdBytes ? count : throw KerfException.WorldTooLarge();

        private void Open(long id)
        {
            Close(id);
            if ((_size += StreamBytes) > _maxBytes) throw KerfException.WorldTooLarge();
            _streams[id] = _spareStreams.Count > 0 ? _spareStreams.Pop() : new List<Track>();
        }

        private void Close(long id)
        {
            if (_streams.Remove(id, out List<Track>? tracks)) Release(tracks);
        }

        private void Release(List<Track> tracks)
        {
            _size -= StreamBytes;
            foreach (Track track in tracks) Release(track);
            tracks.Clear();
            if (_spareStreams.Count < MostSpareStreams) _spareStreams.Push(tracks);
        }

        private void Release(Track track)
        {
            _size -= track.Layout.Size;
            _pool.Give(track);
        }

        private void ReadLeavers(List<Track> tracks)
        {
            int kept = 0, next = 0;
            for (int left = _bits.Count(); left > 0; left--)
            {
                long staying = _bits.Number();
                BitReader.Expect(staying < tracks.Count - next, "a track that leaves a stream which lacks it");
                for (; staying > 0; staying--) tracks[kept++] = tracks[next++];
                Release(tracks[next++]);
            }
            tracks.RemoveRange(kept, next - kept);
        }

        private void ReadRuns(List<Track> tracks)
        {
            bool moving = true;
            for (int at = 0, least = 0; at < tracks.Count; moving = !moving, least = 1)
            {
                long run = least + _bits.Number();
                BitReader.Expect(run <= tracks.Count - at, "a run past its stream's end");
                for (; run > 0; run--, at++)
                {
                    if (moving)
                    {
                        tracks[at].Step(_bits);
                        Changed.Add(tracks[at]);
                    }
                    else
                    {
                        tracks[at].Rest();
                    }
                }
            }
        }

        private void ReadComers(List<Track> tracks)
        {
            int old = tracks.Count - 1, first = Changed.Count;
            Steps near = default;
            for (long left = _bits.Count(), id = 0; left > 0; left--)
            {
                id = _bits.IdAfter(id);
                var layout = new TrackLayout(_bits);
                if ((_size += layout.Size) > _maxBytes) throw KerfException.WorldTooLarge();
                Track track = _pool.Take(layout);
                track.Id = id;
                track.ReadWhole(_bits, ref near);
                Changed.Add(track);
                tracks.Add(track);
            }
            // Both are in order of id, so they merge from the back.
            for (int comer = Changed.Count - 1, at = tracks.Count - 1; comer >= first; at--)
            {
                BitReader.Expect(old < 0 || tracks[old].Id != Changed[comer].Id, "a track that enters twice");
                tracks[at] = old >= 0 && tracks[old].Id > Changed[comer].Id ? tracks[old--] : Changed[comer--];
            }
        }
    }
}
