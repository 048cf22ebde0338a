import { Dsh } from '../rig/dsh.ts'
import { startModelServer } from '../rig/model-server.ts'
import { configure } from './driver.ts'

/** DSH with the packed plugin and the driver, for many tests or measurements to share. */
export async function startDsh(...patches: object[]) {
  const model = await startModelServer()
  const dsh = new Dsh(model)
  const close = async () => {
    await dsh[Symbol.asyncDispose]()
    await model.close()
  }
  try {
    await dsh.installPlugin()
    configure(dsh, ...patches)
    await dsh.start()
  } catch (error) {
    await close()
    throw error
  }
  return { dsh, close }
}
