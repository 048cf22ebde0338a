import { Dsh } from '../support/rig/dsh.ts'
import { startModelServer } from '../support/rig/model-server.ts'
import { configure } from './driver.ts'

/** DSH with the packed plugin and the driver, for many tests or measurements to share. */
export async function startDsh(patches: object[] = [], env = {}) {
  const model = await startModelServer()
  const dsh = new Dsh(model)
  const close = async () => {
    await dsh[Symbol.asyncDispose]()
    await model.close()
  }
  try {
    await dsh.installPlugin()
    dsh.env = env
    configure(dsh, ...patches)
    await dsh.start()
  } catch (error) {
    await close()
    throw error
  }
  return { dsh, close }
}
