import type { DiskView } from '../capture/disk-view.ts'
import type { Places } from '../capture/places.ts'
import { leftOut } from '../capture/read-entry.ts'
import { statsOrNothing } from '../capture/stamps.ts'
import { parentOf } from '../paths.ts'
import { isUncovered } from '../storage/entries.ts'

/** The workspace as a preview finds it. */
export class Present {
  readonly places: Places
  readonly disk: DiskView

  constructor(places: Places, disk: DiskView) {
    this.places = places
    this.disk = disk
  }

  /** As a snapshot has it: what the ignore rules hide is not read. */
  scanned(path: string) {
    const entry = this.places.find(path)
    if (entry === undefined) return this.disk.entry(path)
    if (!isUncovered(entry) || !isUncovered(this.places.find(parentOf(path)))) return entry
    // The snapshot's entry is that of a folder above.
    const stats = statsOrNothing(this.disk.absolute(path))
    return stats ? leftOut(entry.reason, stats) : null
  }

  /** For a path whose bytes a step recorded, whatever the ignore rules say of it now. */
  entry(path: string) {
    const entry = this.disk.bars(path) ?? this.scanned(path)
    return isUncovered(entry) && entry.reason === 'ignored' ? this.disk.entry(path) : entry
  }

  isIgnored(path: string) {
    const entry = this.places.find(path)
    return isUncovered(entry) ? entry.reason === 'ignored' : entry?.ignored === true
  }
}
