// What carries a link's bytes: messages, each after its length. Its calls block, and throw when it fails.
#nullable enable
using System;

namespace Kerf
{
    /// <summary>One thread opens and reads it, and another writes. Disposing it ends their calls.</summary>
    internal interface IChannel : IDisposable
    {
        void Open();

        /// <summary>Gives 0 once the server has closed it.</summary>
        int Read(ArraySegment<byte> room);

        /// <summary>Takes whole messages.</summary>
        void Write(ByteBuffer messages);
    }
}
