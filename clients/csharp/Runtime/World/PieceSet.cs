// The entities that a cut, a carve or a tear has left, for the events that name them.
#nullable enable
using System.Collections.Generic;

namespace Kerf
{
    internal interface IPiecesEvent
    {
        List<long> PieceIds { get; }

        PieceSet Result { get; }
    }

    /// <summary>
    /// Those of an event's pieces that the client can see, with their meshes. It is filled in when the picture has
    /// them.
    /// </summary>
    public sealed class PieceSet
    {
        private readonly List<Body> _bodies = new();
        private readonly List<SoftBody> _softBodies = new();

        internal PieceSet()
        {
        }

        /// <summary>The rigid ones.</summary>
        public IReadOnlyList<Body> Bodies => _bodies;

        /// <summary>The soft ones.</summary>
        public IReadOnlyList<SoftBody> SoftBodies => _softBodies;

        internal void Find(List<long> ids, KerfWorld world)
        {
            foreach (long id in ids)
            {
                if (world.Bodies.Find(id) is Body body) _bodies.Add(body);
                if (world.SoftBodies.Find(id) is SoftBody soft) _softBodies.Add(soft);
            }
        }
    }

    public sealed partial class CutEvent : IPiecesEvent
    {
        /// <summary>The pieces themselves.</summary>
        public PieceSet Result { get; } = new();

        List<long> IPiecesEvent.PieceIds => Pieces;
    }

    public sealed partial class CarvedEvent : IPiecesEvent
    {
        /// <summary>The pieces themselves.</summary>
        public PieceSet Result { get; } = new();

        List<long> IPiecesEvent.PieceIds => Pieces;
    }

    public sealed partial class TornEvent : IPiecesEvent
    {
        /// <summary>The pieces themselves.</summary>
        public PieceSet Result { get; } = new();

        List<long> IPiecesEvent.PieceIds => Pieces;
    }
}
